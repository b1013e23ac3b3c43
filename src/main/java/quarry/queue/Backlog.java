package quarry.queue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.BigEndian;
import quarry.message.Message;
import quarry.store.Family;
import quarry.store.StoreReader;

/**
 * A queue's lanes, and which of them is served next. Lane 0 is the {@link Outbox}. Each priority then has a lane for new
 * messages, and above it one for those whose retry delay has passed, which have waited long enough.
 */
final class Backlog {
    /** A quorum queue has two priorities, and this is where the higher one starts. */
    private static final int QUORUM_HIGH_PRIORITY = 5;

    /** A quorum queue lets a normal message through after this many urgent ones. */
    private static final int QUORUM_HIGH_STREAK = 2;

    private static final int LOWEST_RETRY_LANE = 2;

    /** The ready messages of all lanes but the outbox. */
    final Tally ready = new Tally(null);

    private final QueueContext context;
    private final ExpiryIndex expiryIndex;
    private final List<Lane> lanes = new ArrayList<>(1);
    private @Nullable Lane[] byId = new Lane[2];

    /** The lanes that have ready messages, and some that had. */
    private final BitSet candidates = new BitSet();

    private int highStreak;

    Backlog(QueueContext context, ExpiryIndex expiryIndex) {
        this.context = context;
        this.expiryIndex = expiryIndex;
    }

    void recover(StoreReader reader) {
        byte[] prefix = context.storage.key(QueueStorage.Kind.LANE).finish();
        reader.forEachWithPrefix(Family.QUEUE_STATE, prefix, (key, state) -> {
            Lane lane = lane(BigEndian.getUnsignedShort(key, prefix.length));
            lane.recover(LaneState.decode(state));
            candidates.set(lane.id);
        });
    }

    /** The lanes in use. Using another one adds to this list. */
    List<Lane> lanes() {
        return lanes;
    }

    Lane lane(int id) {
        if (id >= byId.length) {
            byId = Arrays.copyOf(byId, id + 1);
        }
        Lane lane = byId[id];
        if (lane == null) {
            lane = new Lane(context, id, expiryIndex, id == Outbox.LANE ? null : ready);
            byId[id] = lane;
            lanes.add(lane);
        }
        return lane;
    }

    /** Null unless the lane was ever used. */
    @Nullable
    Lane existingLane(int id) {
        return id < byId.length ? byId[id] : null;
    }

    int highestLaneId() {
        return byId.length - 1;
    }

    long oldestMillis() {
        long oldest = QueueCore.NEVER;
        for (Lane lane : lanes) {
            if (lane.id != Outbox.LANE) {
                oldest = Math.min(oldest, lane.pager().headArrivalMillis());
            }
        }
        return oldest;
    }

    void append(Message message, int note, Publication publication) {
        nonEmpty(1 + 2 * priorityOf(message)).append(message, note, publication);
    }

    void appendRetry(Message message, int note) {
        nonEmpty(2 + 2 * priorityOf(message)).append(message, note, null);
    }

    void release(Chunk chunk, int slot, int note) {
        nonEmpty(chunk.lane).release(chunk, slot, note);
    }

    private Lane nonEmpty(int id) {
        Lane lane = lane(id);
        if (!lane.hasReady()) {
            candidates.set(id);
        }
        return lane;
    }

    private int priorityOf(Message message) {
        if (context.settings.type() == QueueType.QUORUM) {
            return message.priority() >= QUORUM_HIGH_PRIORITY ? 1 : 0;
        }
        return Math.min(message.priority(), context.settings.maxPriority());
    }

    /** The lane whose head is the queue's head, or null if nothing is ready. */
    @Nullable
    Lane next() {
        Lane normal = highStreak >= QUORUM_HIGH_STREAK ? highestUpTo(LOWEST_RETRY_LANE) : null;
        return normal != null ? normal : highestUpTo(byId.length);
    }

    void noteDelivery(Lane lane) {
        boolean counts = lane.id > LOWEST_RETRY_LANE && context.settings.type() == QueueType.QUORUM;
        highStreak = counts ? Math.min(highStreak + 1, QUORUM_HIGH_STREAK) : 0;
    }

    private @Nullable Lane highestUpTo(int highestId) {
        for (int id = candidates.previousSetBit(highestId); id > Outbox.LANE; id = candidates.previousSetBit(id)) {
            Lane lane = lane(id);
            if (lane.hasReady()) {
                return lane;
            }
            candidates.clear(id);
        }
        return null;
    }

    /** The messages that consumers hold. */
    long heldCount() {
        long count = 0;
        for (Lane lane : lanes) {
            count += lane.id == Outbox.LANE ? 0 : lane.heldCount();
        }
        return count;
    }

    void purge() {
        lanes.stream().filter(lane -> lane.id != Outbox.LANE).forEach(Lane::purge);
    }

    void flush(long keptBytes) {
        for (Lane lane : lanes) {
            lane.flush();
        }
        for (int id = 0; id < byId.length && context.memoryBytes > keptBytes; id++) {
            Lane lane = byId[id];
            if (lane != null) {
                lane.pageOut(keptBytes);
            }
        }
        lanes.forEach(Lane::flushState);
    }
}
