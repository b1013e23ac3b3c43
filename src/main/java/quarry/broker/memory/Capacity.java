package quarry.broker.memory;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.topology.Origin;

/**
 * Keeps connections, channels, consumers and definitions within the heap, by an estimate of each. The last quarter is
 * only for connections and their first few channels and consumers, so a storm of anything else locks nobody out.
 */
public final class Capacity {
    public static final int CONNECTION_BYTES = 5 * 1024;
    public static final int TLS_BYTES = 16 * 1024;
    public static final int CHANNEL_BYTES = 2 * 1024;
    public static final int CONSUMER_BYTES = 1024;

    /** So many of a connection's channels and consumers together count as its first few. */
    private static final int FIRST_FEW = 8;

    private final long limitBytes;
    private final LongSupplier definitionBytes;
    private final AtomicLong sessionBytes = new AtomicLong();

    public Capacity(long limitBytes, LongSupplier definitionBytes) {
        this.limitBytes = limitBytes;
        this.definitionBytes = definitionBytes;
    }

    /** For any thread. */
    public boolean hasRoomForDefinitions() {
        return usedBytes() < limitBytes - limitBytes / 4;
    }

    private long usedBytes() {
        return sessionBytes.get() + definitionBytes.getAsLong();
    }

    /** What one session has taken. For its loop. */
    public final class Account {
        private int count;

        /** Throws a {@code BrokerException}, and takes nothing, if there is no room. */
        public void take(String kind, int bytes) {
            if (count <= FIRST_FEW ? usedBytes() >= limitBytes : !hasRoomForDefinitions()) {
                throw new BrokerException(ReplyCode.NOT_ALLOWED, Origin.noMemoryFor(kind));
            }
            count++;
            sessionBytes.addAndGet(bytes);
        }

        public void giveBack(int bytes) {
            count--;
            sessionBytes.addAndGet(-bytes);
        }
    }
}
