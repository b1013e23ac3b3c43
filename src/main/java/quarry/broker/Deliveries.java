package quarry.broker;

import java.util.Arrays;
import quarry.message.Message;

/** What a queue sends to one consumer in one turn. The queue fills it and then gives it up. */
public final class Deliveries {
    final long epoch;
    public Message[] messages;
    public long[] positions;
    public boolean[] redelivered;
    public int size;
    int redeliveredCount;

    public Deliveries(long epoch, int expectedSize) {
        this.epoch = epoch;
        messages = new Message[expectedSize];
        positions = new long[expectedSize];
        redelivered = new boolean[expectedSize];
    }

    public void add(long position, Message message, boolean again) {
        if (size == messages.length) {
            messages = Arrays.copyOf(messages, size * 2);
            positions = Arrays.copyOf(positions, size * 2);
            redelivered = Arrays.copyOf(redelivered, size * 2);
        }
        messages[size] = message;
        positions[size] = position;
        redelivered[size++] = again;
        redeliveredCount += again ? 1 : 0;
    }
}
