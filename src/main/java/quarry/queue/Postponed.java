package quarry.queue;

import java.util.function.Function;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.Message;
import quarry.queue.BrowsePage.State;
import quarry.queue.Stretch.Sighting;
import quarry.store.Family;
import quarry.store.StoreReader;

/** Messages that wait on disk for a time: retries in their back-off, and all that a delayed exchange holds. */
final class Postponed {
    private final QueueContext context;
    private final Backlog backlog;
    private final Outbox outbox;
    private final Schedule schedule;
    private long count;

    /** Keeps messages that are due at the same time in their order. */
    private long nextId;

    private boolean changed;

    Postponed(QueueContext context, Backlog backlog, Outbox outbox) {
        this.context = context;
        this.backlog = backlog;
        this.outbox = outbox;
        this.schedule = new Schedule(context.storage, QueueStorage.Kind.POSTPONED);
    }

    void recover(StoreReader reader) {
        byte[] state = reader.get(Family.QUEUE_STATE, stateKey());
        if (state != null) {
            ByteReader numbers = new ByteReader(state);
            count = numbers.readLong();
            nextId = numbers.readLong();
            schedule.recover(reader);
        }
    }

    long count() {
        return count;
    }

    void add(Message message, int note, long dueMillis) {
        ByteWriter payload = new ByteWriter(Integer.BYTES + message.storedBytes()).writeInt(note);
        message.writeTo(payload);
        schedule.put(dueMillis, nextId, payload.finish());
        schedule.watch(dueMillis, nextId++);
        count++;
        changed = true;
    }

    void releaseDue() {
        if (schedule.wakeAtMillis() <= context.nowMillis) {
            schedule.takeDue(context.nowMillis, this::release);
        }
    }

    private void release(Schedule.Entry entry) {
        ByteReader payload = new ByteReader(entry.payload());
        int note = payload.readInt();
        Message message = Message.readFrom(payload);
        schedule.delete(entry.dueMillis(), entry.id());
        count--;
        changed = true;
        if (context.settings.type() == QueueType.DELAY) {
            outbox.add(message.receivedAt(entry.dueMillis()), Departure.DUE, null);
        } else {
            backlog.appendRetry(message, note);
        }
    }

    /** A query for browsing. */
    Function<StoreReader, Stretch> view(Place from) {
        return schedule.view(from.major(), from.minor(), Stretch.MAX_BYTES)
                .andThen(page -> new Stretch(
                        page.due.stream().map(Postponed::sight).toList(),
                        page.following == null ? from.nextSection() : placeOf(page.following)));
    }

    private static Sighting sight(Schedule.Entry entry) {
        ByteReader payload = new ByteReader(entry.payload());
        int note = payload.readInt();
        return new Sighting(
                placeOf(entry),
                Message.readFrom(payload),
                State.POSTPONED,
                note != Note.NONE,
                Note.deliveryCount(note));
    }

    private static Place placeOf(Schedule.Entry entry) {
        return new Place(Place.POSTPONED, entry.dueMillis(), entry.id());
    }

    long wakeAtMillis() {
        return schedule.wakeAtMillis();
    }

    void purge() {
        if (count > 0) {
            schedule.clear();
            count = 0;
            changed = true;
        }
    }

    void flush() {
        if (changed && context.storage.isDurable()) {
            context.storage.changes().put(Family.QUEUE_STATE, stateKey(), stateOf(count, nextId));
        }
        changed = false;
    }

    static byte[] stateOf(long count, long nextId) {
        return new ByteWriter().writeLong(count).writeLong(nextId).finish();
    }

    void erase() {
        purge();
        if (nextId > 0 && context.storage.isDurable()) {
            context.storage.changes().delete(Family.QUEUE_STATE, stateKey());
        }
    }

    private byte[] stateKey() {
        return context.storage.key(QueueStorage.Kind.POSTPONED_COUNT).finish();
    }
}
