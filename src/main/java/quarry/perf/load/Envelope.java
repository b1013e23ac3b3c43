package quarry.perf.load;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.Property;

/** Collects all of a lane's messages but their bodies: address, properties, and the text in them that varies. */
final class Envelope {
    /** Text that is overwritten, in each message, with the hexadecimal digits of a function of the message's id. */
    record Variable(String placeholder, LongUnaryOperator valueOfId) {}

    private final String exchange;
    private final Map<Property, Consumer<ByteWriter>> properties = new EnumMap<>(Property.class);
    private final List<Variable> variables = new ArrayList<>();
    private String routingKey = "";
    private FieldTable headers = FieldTable.EMPTY;

    Envelope(String exchange) {
        this.exchange = exchange;
    }

    String exchange() {
        return exchange;
    }

    String routingKey() {
        return routingKey;
    }

    void routingKey(String routingKey) {
        this.routingKey = routingKey;
    }

    void header(String name, FieldValue value) {
        headers(headers.with(name, value));
    }

    void headers(FieldTable all) {
        headers = all;
        properties.put(Property.HEADERS, out -> out.writeTable(headers));
    }

    void octet(Property property, int value) {
        properties.put(property, out -> out.writeOctet(value));
    }

    void text(Property property, String value) {
        properties.put(property, out -> out.writeText(value));
    }

    /** Returns a placeholder, to be used once in the routing key or a property. */
    String variable(int digits, LongUnaryOperator valueOfId) {
        String placeholder = "<" + String.valueOf(variables.size()).repeat(digits - 2) + ">";
        variables.add(new Variable(placeholder, valueOfId));
        return placeholder;
    }

    List<Variable> variables() {
        return variables;
    }

    void writeAddress(ByteWriter out) {
        out.writeText(exchange).writeText(routingKey);
    }

    void writeProperties(ByteWriter out) {
        out.writeShort(properties.keySet().stream().mapToInt(Property::flag).sum());
        properties.values().forEach(value -> value.accept(out));
    }
}
