package quarry.perf.load;

import java.util.LinkedHashSet;
import java.util.Set;
import quarry.amqp.wire.Method;
import quarry.message.ByteReader;
import quarry.message.FieldTable;
import quarry.perf.client.Channel;

/** Declares durable queues and exchanges and remembers them, so that any connection can delete them later. */
final class Declarations {
    private static final int PASSIVE = 1;
    private static final int DURABLE = 2;

    private final Set<String> queues = new LinkedHashSet<>();
    private final Set<String> exchanges = new LinkedHashSet<>();

    void declare(Channel channel, Feature.Queue queue) {
        adoptQueue(queue.name());
        declareQueue(channel, queue.name(), DURABLE, queue.arguments());
    }

    void declare(Channel channel, Feature.Exchange exchange) {
        adoptExchange(exchange.name());
        channel.call(
                Method.EXCHANGE_DECLARE,
                out -> out.writeShort(0)
                        .writeText(exchange.name())
                        .writeText(exchange.type())
                        .writeOctet(DURABLE)
                        .writeTable(exchange.arguments()));
    }

    /** Does not wait for the answer, since there may be many thousands. */
    static void bind(Channel channel, String exchange, String queue, Routing.Binding binding) {
        channel.request(
                Method.QUEUE_BIND,
                out -> out.writeShort(0)
                        .writeText(queue)
                        .writeText(exchange)
                        .writeText(binding.key())
                        .writeBit(false)
                        .writeTable(binding.arguments()));
    }

    static long readyMessages(Channel channel, String queue) {
        ByteReader reply = declareQueue(channel, queue, PASSIVE, FieldTable.EMPTY);
        reply.readText();
        return Integer.toUnsignedLong(reply.readInt());
    }

    private static ByteReader declareQueue(Channel channel, String name, int flags, FieldTable arguments) {
        return channel.call(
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

    void deleteAll(Channel channel) {
        exchanges.forEach(name -> delete(channel, Method.EXCHANGE_DELETE, name));
        queues.forEach(name -> delete(channel, Method.QUEUE_DELETE, name));
        channel.awaitReplies();
        keepAll();
    }

    /** Leaves on the broker what was declared so far. */
    void keepAll() {
        queues.clear();
        exchanges.clear();
    }

    private static void delete(Channel channel, Method method, String name) {
        channel.request(method, out -> out.writeShort(0).writeText(name).writeOctet(0));
    }
}
