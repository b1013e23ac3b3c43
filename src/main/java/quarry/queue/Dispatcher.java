package quarry.queue;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.queue.Subscriber.Acknowledgement;

/** Hands ready messages to fetches and subscribers. */
final class Dispatcher {
    private static final long ROOM_RETRY_MILLIS = 5;

    private final QueueContext context;
    private final Backlog backlog;
    private final Expiry expiry;
    private final Subscribers subscribers;
    private final RateLimit rateLimit;
    private final Deque<Fetch> fetches = new ArrayDeque<>(0);
    private long wakeAtMillis = QueueCore.NEVER;
    private boolean waitsForStore;

    // What take() found, kept in fields so that a delivery allocates nothing.
    private long position;
    private boolean redelivered;

    Dispatcher(QueueContext context, Backlog backlog, Expiry expiry, Subscribers subscribers) {
        this.context = context;
        this.backlog = backlog;
        this.expiry = expiry;
        this.subscribers = subscribers;
        this.rateLimit = new RateLimit(context);
    }

    void add(Fetch fetch) {
        fetches.add(fetch);
    }

    void dispatch() {
        subscribers.reviewHoarders();
        serveFetches();
        waitsForStore = !fetches.isEmpty();
        wakeAtMillis = QueueCore.NEVER;
        if (context.paused) {
            subscribers.balanceSlots(0);
            return;
        }
        long largeBytes = 0;
        for (Subscriber next = subscribers.next(); next != null && hasReady(); next = subscribers.next()) {
            if (!rateLimit.allows()) {
                wakeAtMillis = rateLimit.nextTokenMillis();
                break;
            }
            // Large bodies count only once they have reached their sockets, so few may be on the way there.
            if (largeBytes >= Message.MAX_BODY_BYTES || holdsBackLargeHead()) {
                wakeAtMillis = context.nowMillis + ROOM_RETRY_MILLIS;
                break;
            }
            Message message = take(next.options.acknowledgement());
            if (message == null) {
                waitsForStore = hasReady();
                break;
            }
            largeBytes += message.bodySize() < Message.LARGE_BODY_BYTES ? 0 : message.bodySize();
            rateLimit.spend();
            next.charge(message);
            next.sink.deliver(position, message, redelivered);
            subscribers.endTurn();
        }
        subscribers.balanceSlots(backlog.ready.count());
    }

    private boolean holdsBackLargeHead() {
        Lane lane = backlog.ready.bytes() < Message.LARGE_BODY_BYTES ? null : backlog.next();
        Chunk chunk = lane == null ? null : lane.head();
        if (chunk == null || chunk.memoryBytes() < Message.LARGE_BODY_BYTES) {
            return false;
        }
        Message head = chunk.message(Chunk.firstOf(chunk.ready));
        return head.bodySize() >= Message.LARGE_BODY_BYTES && !context.effects.hasRoomToSend(head);
    }

    private void serveFetches() {
        for (Fetch fetch = fetches.peek(); fetch != null; fetch = fetches.peek()) {
            boolean served = !context.paused || fetch.overridesPause();
            Message message = served ? take(fetch.acknowledgement()) : null;
            if (message != null) {
                fetch.deliver(position, message, redelivered, backlog.ready.count());
                if (fetch.wantsMore()) {
                    continue;
                }
            } else if (served && hasReady()) {
                return;
            } else {
                fetch.empty();
            }
            fetches.remove();
        }
    }

    private boolean hasReady() {
        return backlog.ready.count() > 0;
    }

    /** Takes the queue's head. Null means that there is none, or that the store has yet to read or sync something. */
    private @Nullable Message take(Acknowledgement acknowledgement) {
        while (true) {
            Lane lane = backlog.next();
            Chunk chunk = lane == null ? null : lane.head();
            if (lane == null || chunk == null) {
                return null;
            }
            int slot = Chunk.firstOf(chunk.ready);
            if (expiry.expireIfDue(lane, chunk, slot)) {
                continue;
            }
            position = chunk.position(slot);
            if (!lane.mayDeliver(chunk, position)) {
                if (lane.waitsForItsKeys(chunk)) {
                    expiry.skipSweepFor(chunk.message(slot));
                }
                return null;
            }
            int note = chunk.note(slot);
            Message message = chunk.message(slot);
            redelivered = lane.mark.deliver(position) || note != Note.NONE;
            lane.hold(chunk, slot);
            if (acknowledgement == Acknowledgement.AUTOMATIC) {
                lane.settle(chunk, slot);
            }
            backlog.noteDelivery(lane);
            return Note.deliveryCount(note) == 0 ? message : withDeliveryCount(message, Note.deliveryCount(note));
        }
    }

    private static Message withDeliveryCount(Message message, int count) {
        return message.withHeaders(message.headers().with("x-delivery-count", FieldValue.of(count)));
    }

    /** Whether the last dispatch had a taker for the head, which only a read or a sync kept from it. */
    boolean waitsForStore() {
        return waitsForStore;
    }

    long wakeAtMillis() {
        return Math.min(wakeAtMillis, subscribers.wakeAtMillis());
    }

    void close() {
        fetches.forEach(Fetch::empty);
        fetches.clear();
    }
}
