package quarry.broker.memory;

import quarry.message.Message;

/** How the heap is divided among all that clients can make grow. docs/reliability.md says what happens at each limit. */
public record HeapShares(long heapBytes) {
    private static final long MIB = 1024 * 1024;

    public static HeapShares ofThisProcess() {
        return new HeapShares(Runtime.getRuntime().maxMemory());
    }

    /** More would gain little: a backlog that outgrows this is read ahead from disk as fast as it is delivered. */
    public long defaultForQueuedMessages() {
        return Math.min(64 * MIB, heapBytes / 8);
    }

    public long defaultForRetainedMessages() {
        return heapBytes / 8;
    }

    /** Connections, channels, consumers and definitions. */
    public long forObjects() {
        return heapBytes / 3;
    }

    /** Enough for the largest message and the buffer that it arrives in. */
    public long forClients() {
        return Math.max(heapBytes / 4, 2L * Message.MAX_BODY_BYTES);
    }

    /** A part of {@link #forClients}. */
    public long forDeliveryWindows() {
        return heapBytes / 8;
    }

    public long forUnacknowledged() {
        return heapBytes / 4;
    }

    public long forUnansweredPublishes() {
        return heapBytes / 8;
    }

    public long forStrangers() {
        return heapBytes / 8;
    }

    public long forSpareBuffers() {
        return Math.min(64 * MIB, heapBytes / 16);
    }
}
