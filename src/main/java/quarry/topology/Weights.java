package quarry.topology;

import org.jspecify.annotations.Nullable;
import quarry.message.ShortString;

/** About how much heap each definition takes, with all that runs for it. */
final class Weights {
    private static final int QUEUE_BYTES = 4096;
    private static final long EXCHANGE_BYTES = 1024;
    private static final int BINDING_BYTES = 400;
    private static final int CLIENT_BYTES = 400;

    /** A node of the trie. Patterns share their first words, so one is taken to be free. */
    private static final int TOPIC_WORD_BYTES = 200;

    private Weights() {}

    static long of(QueueDefinition queue) {
        return QUEUE_BYTES + 4L * queue.name().length() + queue.arguments().sizeBytes();
    }

    static long of(Exchange<?> exchange) {
        return EXCHANGE_BYTES
                + (exchange.delayQueue == null ? 0 : QUEUE_BYTES)
                + exchange.definition().arguments().sizeBytes();
    }

    /** A headers exchange keeps the arguments once more, taken apart. */
    static long of(BindingDefinition binding, Exchange<?> source) {
        ShortString key = binding.key();
        int dots = 0;
        for (int i = 0; i < key.length() && source.routesByTopic(); i++) {
            dots += key.byteAt(i) == '.' ? 1 : 0;
        }
        return BINDING_BYTES
                + (long) dots * TOPIC_WORD_BYTES
                + binding.source().length()
                + binding.destination().length()
                + key.length()
                + 16L * binding.arguments().sizeBytes();
    }

    static long of(@Nullable NamedClient client) {
        return client == null
                ? 0
                : (CLIENT_BYTES + client.id().length()) * (1L + client.queues().size());
    }

    static long of(Wills.@Nullable Entry will) {
        return will == null ? 0 : CLIENT_BYTES + will.will().message().memoryBytes();
    }
}
