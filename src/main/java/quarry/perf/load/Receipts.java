package quarry.perf.load;

import java.util.function.Consumer;
import java.util.function.LongConsumer;
import quarry.amqp.wire.Method;
import quarry.perf.client.Channel;
import quarry.perf.client.RunFailure;

/** How a producer learns that the broker has its messages, and how far it may run ahead of that. */
interface Receipts {
    /** For protocols that confirm each message by its number. {@code listen} is given the handler for those. */
    static Receipts numbered(int window, Consumer<LongConsumer> listen) {
        if (window == 0) {
            return new None();
        }
        Confirms confirms = new Confirms(window);
        listen.accept(number -> confirms.confirm(number, false));
        return confirms;
    }

    /** How many messages may be published now. */
    long room();

    /** Follows each turn's publishes. */
    void published(int count);

    /** Says that no more will be published for now. */
    default void flush() {}

    boolean isSettled();

    final class None implements Receipts {
        @Override
        public long room() {
            return Long.MAX_VALUE;
        }

        @Override
        public void published(int count) {}

        @Override
        public boolean isSettled() {
            return true;
        }
    }

    final class Confirms implements Receipts {
        private final SequenceSet confirmed = new SequenceSet();
        private final int window;
        private long published;

        Confirms(int window) {
            this.window = window;
        }

        void confirm(long tag, boolean multiple) {
            if (tag > published) {
                throw RunFailure.of("the broker confirmed publish %,d of only %,d", tag, published);
            }
            if (multiple) {
                confirmed.addThrough(tag - 1);
            } else if (!confirmed.add(tag - 1)) {
                throw RunFailure.of("the broker confirmed publish %,d twice", tag);
            }
        }

        @Override
        public long room() {
            return window - (published - confirmed.size());
        }

        @Override
        public void published(int count) {
            published += count;
        }

        @Override
        public boolean isSettled() {
            return confirmed.size() == published;
        }
    }

    final class Transactions implements Receipts {
        private final Channel channel;
        private final int size;
        private int uncommitted;

        Transactions(Channel channel, int size) {
            this.channel = channel;
            this.size = size;
            channel.call(Method.TX_SELECT, out -> {});
        }

        @Override
        public long room() {
            return channel.awaitsReply() ? 0 : size - uncommitted;
        }

        @Override
        public void published(int count) {
            uncommitted += count;
            if (uncommitted >= size) {
                flush();
            }
        }

        @Override
        public void flush() {
            if (uncommitted > 0) {
                uncommitted = 0;
                channel.request(Method.TX_COMMIT, out -> {});
            }
        }

        @Override
        public boolean isSettled() {
            return uncommitted == 0 && !channel.awaitsReply();
        }
    }
}
