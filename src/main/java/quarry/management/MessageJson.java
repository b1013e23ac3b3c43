package quarry.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import quarry.definitions.FieldJson;
import quarry.definitions.JsonFields;
import quarry.message.ByteWriter;
import quarry.message.Message;
import quarry.message.Property;
import quarry.message.PropertyTable;
import quarry.message.ShortString;
import quarry.meter.SteadyClock;

/** Messages as the API takes and shows them. A large one takes a while, so callers stay off the event loops. */
final class MessageJson {
    /** What a frame of the usual size can carry, so that every client can be delivered the message. */
    private static final int MAX_PROPERTY_BYTES = 131_072 - 20;

    private MessageJson() {}

    /** All but the payload, which {@link MessageText} adds. */
    static ObjectNode describe(Message message, boolean redelivered) {
        return Json.object()
                .put("payload_bytes", message.bodySize())
                .put("redelivered", redelivered)
                .put("exchange", message.exchange().toString())
                .put("routing_key", message.routingKey().toString())
                .set("properties", FieldJson.toJson(PropertyTable.of(message)));
    }

    /** The message that the body of a publish describes. */
    static Message toPublish(String exchange, JsonFields request) {
        return read(exchange, request, payload(request));
    }

    /** A message with the request's {@code routing_key} and {@code properties}. */
    static Message read(String exchange, JsonFields request, byte[] payload) {
        byte[] properties = encode(request.object("properties"));
        if (properties.length > MAX_PROPERTY_BYTES) {
            throw ApiException.badRequest("'properties' take more than " + MAX_PROPERTY_BYTES + " bytes");
        }
        byte[] head = new ByteWriter()
                .writeShortString(ShortString.of(exchange))
                .writeShortString(ShortString.of(request.name("routing_key")))
                .writeBytes(properties)
                .finish();
        byte[] whole = new ByteWriter(head.length + payload.length)
                .writeBytes(head)
                .writeBytes(payload)
                .finish();
        return new Message(whole, head.length, SteadyClock.millis());
    }

    private static byte[] payload(JsonFields request) {
        String text = request.text("payload");
        byte[] payload = switch (request.text("payload_encoding")) {
            case "string" -> text.getBytes(UTF_8);
            case "base64" -> fromBase64(text);
            default -> throw ApiException.badRequest("'payload_encoding' must be string or base64");
        };
        if (payload.length > Message.MAX_BODY_BYTES) {
            throw ApiException.badRequest("message size %d is larger than configured max size %d"
                    .formatted(payload.length, Message.MAX_BODY_BYTES));
        }
        return payload;
    }

    /** The {@code base64} command breaks its lines. */
    private static byte[] fromBase64(String text) {
        try {
            return Base64.getDecoder().decode(text.replace("\n", "").replace("\r", ""));
        } catch (IllegalArgumentException e) {
            throw ApiException.badRequest("'payload' is not base64");
        }
    }

    /** Like RabbitMQ, this passes over names that are no property. */
    private static byte[] encode(JsonFields properties) {
        int flags = 0;
        ByteWriter values = new ByteWriter();
        for (Property property : Property.values()) {
            String name = PropertyTable.nameOf(property);
            if (properties.find(name).isPresent()) {
                flags |= property.flag();
                switch (property) {
                    case HEADERS -> values.writeTable(properties.table(name));
                    case DELIVERY_MODE, PRIORITY -> values.writeOctet(octet(properties, name));
                    case TIMESTAMP -> values.writeLong(properties.integer(name));
                    default -> values.writeShortString(ShortString.of(properties.name(name)));
                }
            }
        }
        return new ByteWriter().writeShort(flags).writeBytes(values.finish()).finish();
    }

    private static int octet(JsonFields properties, String name) {
        long value = properties.integer(name);
        if (value < 0 || value > 255) {
            throw ApiException.badRequest("'" + name + "' must be from 0 to 255");
        }
        return (int) value;
    }
}
