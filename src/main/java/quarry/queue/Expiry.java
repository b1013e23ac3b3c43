package quarry.queue;

import org.jspecify.annotations.Nullable;
import quarry.message.Message;
import quarry.message.Property;

/**
 * Expires messages on time. The queue's own time to live runs out in order, so watching each lane's head is enough. A
 * message's own may run out anywhere, which is what the {@link ExpiryIndex} is for.
 */
final class Expiry {
    private final QueueContext context;
    private final Backlog backlog;
    private final ExpiryIndex index;
    private final Outbox outbox;

    /** Messages that arrived from this time on have not yet been offered to a consumer. */
    private long freshFromMillis = QueueCore.NEVER;

    private boolean skipsNextSweep;
    private boolean skippedSweep;

    Expiry(QueueContext context, Backlog backlog, ExpiryIndex index, Outbox outbox) {
        this.context = context;
        this.backlog = backlog;
        this.index = index;
        this.outbox = outbox;
    }

    /** Lets a new message reach a waiting consumer however short its time to live, even zero. */
    void noteArrival(Message message) {
        freshFromMillis = Math.min(freshFromMillis, message.receivedAtMillis());
    }

    /** A consumer would take this message but for a sync. It and those behind it stay fresh until then. */
    void skipSweepFor(Message message) {
        freshFromMillis = message.receivedAtMillis();
        skipsNextSweep = true;
    }

    long deadline(Message message) {
        long deadline = QueueCore.after(message.receivedAtMillis(), context.settings.messageTtlMillis());
        return message.has(Property.EXPIRATION) ? Math.min(deadline, ExpiryIndex.ownDeadline(message)) : deadline;
    }

    /** Expires a ready message if its time has come. */
    boolean expireIfDue(Lane lane, Chunk chunk, int slot) {
        if (!chunk.expires && context.settings.messageTtlMillis() == QueueSettings.UNLIMITED) {
            return false;
        }
        Message message = chunk.message(slot);
        if (deadline(message) > context.nowMillis || message.receivedAtMillis() >= freshFromMillis) {
            return false;
        }
        lane.hold(chunk, slot);
        outbox.bury(lane, chunk, slot, Departure.EXPIRED);
        return true;
    }

    /** Expires whatever is due, after consumers have had their turn. */
    void sweep() {
        skippedSweep = skipsNextSweep;
        skipsNextSweep = false;
        if (skippedSweep) {
            return;
        }
        freshFromMillis = QueueCore.NEVER;
        if (context.settings.messageTtlMillis() != QueueSettings.UNLIMITED) {
            // By index, because the first death adds the outbox's lane.
            for (int i = 0; i < backlog.lanes().size(); i++) {
                sweepHead(backlog.lanes().get(i));
            }
        }
        for (Chunk chunk = index.takeDue(context.nowMillis); chunk != null; chunk = index.takeDue(context.nowMillis)) {
            if (chunk.ready != 0) {
                backlog.lane(chunk.lane).pager().visit(chunk.number, this::sweepChunk);
            }
        }
        if (index.stored.wakeAtMillis() <= context.nowMillis && !isReadingChunks()) {
            index.stored.takeDue(context.nowMillis, this::bringIn);
        }
    }

    private void sweepHead(Lane lane) {
        while (headDeadline(lane) <= context.nowMillis) {
            Chunk chunk = lane.head();
            if (chunk == null) {
                return;
            }
            int slot = Chunk.firstOf(chunk.ready);
            lane.oldestMillis = chunk.message(slot).receivedAtMillis();
            expireIfDue(lane, chunk, slot);
        }
    }

    private long headDeadline(Lane lane) {
        boolean watched = lane.id != Outbox.LANE && lane.hasReady();
        return watched ? QueueCore.after(lane.oldestMillis, context.settings.messageTtlMillis()) : QueueCore.NEVER;
    }

    private void sweepChunk(@Nullable Chunk chunk) {
        if (chunk == null) {
            return;
        }
        Lane lane = backlog.lane(chunk.lane);
        long next = QueueCore.NEVER;
        for (long slots = chunk.ready; slots != 0; slots &= slots - 1) {
            int slot = Chunk.firstOf(slots);
            if (!expireIfDue(lane, chunk, slot)) {
                next = Math.min(next, ExpiryIndex.ownDeadline(chunk.message(slot)));
            }
        }
        index.sweepBy(chunk, next);
        if (chunk.indexedAtMillis <= context.nowMillis) {
            // The entry may be for a message that was settled while paged out. Left there, it would be due for ever.
            lane.pager().noteChanged(chunk);
        }
    }

    /** Once in memory, the chunk is swept like any other. A purge or a restart leaves entries without a chunk. */
    private void bringIn(Schedule.Entry entry) {
        Pager pager = backlog.lane(Position.lane(entry.id())).pager();
        long number = Position.chunkNumber(entry.id());
        if (pager.find(number) == null) {
            pager.visit(number, chunk -> {
                if (chunk == null || chunk.indexedAtMillis != entry.dueMillis()) {
                    index.stored.delete(entry.dueMillis(), entry.id());
                }
            });
        }
    }

    private boolean isReadingChunks() {
        return backlog.lanes().stream().anyMatch(lane -> lane.pager().hasVisits());
    }

    /** A time that has passed is waiting for the store, and the queue advances after every read or write anyway. */
    long wakeAtMillis() {
        if (skippedSweep) {
            return QueueCore.NEVER;
        }
        long next = Math.min(index.nextSweepMillis(), unlessPassed(index.stored.wakeAtMillis()));
        if (context.settings.messageTtlMillis() != QueueSettings.UNLIMITED) {
            for (Lane lane : backlog.lanes()) {
                next = Math.min(next, unlessPassed(headDeadline(lane)));
            }
        }
        return next;
    }

    private long unlessPassed(long timeMillis) {
        return timeMillis > context.nowMillis ? timeMillis : QueueCore.NEVER;
    }
}
