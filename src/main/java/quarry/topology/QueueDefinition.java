package quarry.topology;

import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.queue.QueueType;

/** A queue as it was declared. */
public record QueueDefinition(
        String name, Durability durability, Lifetime lifetime, Ownership ownership, FieldTable arguments) {

    static final String TYPE_ARGUMENT = "x-queue-type";

    public enum Ownership {
        SHARED,
        /** Only the connection that declared it may use it, and it goes with that connection. */
        EXCLUSIVE,
        /** Stands behind a direct reply-to consumer. To others it is only an address to publish to. */
        REPLIES
    }

    public QueueDefinition withName(String newName) {
        return new QueueDefinition(newName, durability, lifetime, ownership, arguments);
    }

    public QueueType type() {
        FieldValue type = arguments.get(TYPE_ARGUMENT);
        return type != null && type.toString().equals("quorum") ? QueueType.QUORUM : QueueType.CLASSIC;
    }

    /** An exclusive queue cannot outlive its connection, whatever it says. */
    boolean survivesRestart() {
        return durability == Durability.DURABLE && ownership == Ownership.SHARED;
    }
}
