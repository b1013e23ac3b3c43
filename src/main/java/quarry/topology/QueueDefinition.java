package quarry.topology;

import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.queue.QueueType;

/** A queue as it was declared. */
public record QueueDefinition(
        String name, Durability durability, Lifetime lifetime, Ownership ownership, FieldTable arguments) {

    public static final String TYPE_ARGUMENT = "x-queue-type";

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

    /** Leaves alone a queue that names its type, or could not be a quorum queue. */
    QueueDefinition withDefaultType(QueueType type) {
        if (type == QueueType.CLASSIC
                || arguments.get(TYPE_ARGUMENT) != null
                || !survivesRestart()
                || lifetime == Lifetime.AUTO_DELETE) {
            return this;
        }
        return new QueueDefinition(
                name, durability, lifetime, ownership, arguments.with(TYPE_ARGUMENT, FieldValue.of(type.toString())));
    }

    public QueueType type() {
        FieldValue type = arguments.get(TYPE_ARGUMENT);
        return type != null && type.toString().equals("quorum") ? QueueType.QUORUM : QueueType.CLASSIC;
    }

    /** An exclusive queue cannot outlive its connection, whatever it says. */
    public boolean survivesRestart() {
        return durability == Durability.DURABLE && ownership == Ownership.SHARED;
    }
}
