package quarry.perf.load;

import java.util.LinkedHashSet;
import java.util.Set;
import quarry.amqp.wire.Method;
import quarry.message.ByteReader;
import quarry.message.FieldTable;
import quarry.perf.client.Connection;

/** Declares durable queues and exchanges and remembers them, so that any connection can delete them later. */
final class Declarations {
    private static final int PASSIVE = 1;
    private static final int DURABLE = 2;

    private final Set<String> queues = new LinkedHashSet<>();
    private final Set<String> exchanges = new LinkedHashSet<>();

    void declare(Connection connection, Feature.Queue queue) {
        adoptQueue(queue.name());
        declareQueue(connection, queue.name(), DURABLE, queue.arguments());
    }

    void declare(Connection connection, Feature.Exchange exchange) {
        adoptExchange(exchange.name());
        connection.call(
                Method.EXCHANGE_DECLARE,
                out -> out.writeShort(0)
                        .writeText(exchange.name())
                        .writeText(exchange.type())
                        .writeOctet(DURABLE)
                        .writeTable(exchange.arguments()));
    }

    /** Does not wait for the answer, since there may be many thousands. */
    static void bind(Connection connection, String exchange, String queue, Routing.Binding binding) {
        connection.request(
                Method.QUEUE_BIND,
                out -> out.writeShort(0)
                        .writeText(queue)
                        .writeText(exchange)
                        .writeText(binding.key())
                        .writeBit(false)
                        .writeTable(binding.arguments()));
    }

    static long readyMessages(Connection connection, String queue) {
        ByteReader reply = declareQueue(connection, queue, PASSIVE, FieldTable.EMPTY);
        reply.readText();
        return Integer.toUnsignedLong(reply.readInt());
    }

    private static ByteReader declareQueue(Connection connection, String name, int flags, FieldTable arguments) {
        return connection.call(
                Method.QUEUE_DECLARE,
                out -> out.writeShort(0).writeText(name).writeOctet(flags).writeTable(arguments));
    }

    void adoptQueue(String name) {
        queues.add(name);
    }

    void adoptExchange(String name) {
        exchanges.add(name);
    }

    boolean isEmpty() {
        return queues.isEmpty() && exchanges.isEmpty();
    }

    void deleteAll(Connection connection) {
        exchanges.forEach(name -> delete(connection, Method.EXCHANGE_DELETE, name));
        queues.forEach(name -> delete(connection, Method.QUEUE_DELETE, name));
        connection.awaitReplies();
        keepAll();
    }

    /** Leaves on the broker what was declared so far. */
    void keepAll() {
        queues.clear();
        exchanges.clear();
    }

    private static void delete(Connection connection, Method method, String name) {
        connection.request(method, out -> out.writeShort(0).writeText(name).writeOctet(0));
    }
}
