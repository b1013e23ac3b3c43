package quarry.blackbox;

import java.util.HashMap;
import java.util.Map;

/** Durable queues and exchanges with arguments, under unused names. */
final class Declarations {
    /** Longer than any test runs. */
    static final long HOUR_MILLIS = 3_600_000;

    private Declarations() {}

    static String declareQueue(Client client, Map<String, Object> arguments) throws Exception {
        return client.channel()
                .queueDeclare(client.name(), true, false, false, arguments)
                .getQueue();
    }

    static String boundQueue(Client client, String exchange, String bindingKey) throws Exception {
        String queue = client.queue();
        client.channel().queueBind(queue, exchange, bindingKey);
        return queue;
    }

    /** The arguments, and those that send dead letters straight to a queue. */
    static Map<String, Object> deadLetteringTo(String queue, Map<String, Object> arguments) {
        var all = new HashMap<>(arguments);
        all.put("x-dead-letter-exchange", "");
        all.put("x-dead-letter-routing-key", queue);
        return all;
    }

    static String delayedExchange(Client client, String type) throws Exception {
        String exchange = client.name();
        client.channel().exchangeDeclare(exchange, "x-delayed-message", true, false, Map.of("x-delayed-type", type));
        return exchange;
    }
}
