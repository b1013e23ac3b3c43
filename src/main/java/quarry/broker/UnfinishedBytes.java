package quarry.broker;

import java.util.concurrent.atomic.AtomicLong;
import quarry.message.BrokerException;
import quarry.message.Message;

/**
 * The memory of open transactions and half-received messages, over all sessions. It can be neither paged out nor freed
 * by blocking its publishers, who are the only ones that can finish it. So past a limit, more is refused.
 */
public final class UnfinishedBytes {
    /** Well below the memory alarm, and enough for the largest message. */
    private final long limitBytes = Math.max(Runtime.getRuntime().maxMemory() / 4, 2L * Message.MAX_BODY_BYTES);

    private final AtomicLong usedBytes = new AtomicLong();

    UnfinishedBytes() {}

    /** Throws a {@code BrokerException}, and takes nothing, if there is no room. */
    public void take(long bytes) {
        if (usedBytes.addAndGet(bytes) > limitBytes) {
            giveBack(bytes);
            throw BrokerException.preconditionFailed(
                    "open transactions and partly sent messages have used up their " + limitBytes + " bytes of memory");
        }
    }

    public void giveBack(long bytes) {
        usedBytes.addAndGet(-bytes);
    }
}
