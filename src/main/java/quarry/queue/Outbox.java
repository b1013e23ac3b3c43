package quarry.queue;

import it.unimi.dsi.fastutil.longs.LongList;
import org.jspecify.annotations.Nullable;
import quarry.message.Message;

/**
 * The messages that are leaving for an exchange: dead letters, and delayed messages that are due. They wait in a lane
 * of their own queue, which they enter in the same write that removes them from their old place, and leave only when
 * every target has them safe. So a crash loses none, and a target that is full costs no memory.
 */
final class Outbox {
    static final int LANE = 0;

    /** How much may be on its way to other queues. */
    private static final long WINDOW_BYTES = 2 * 1024 * 1024;

    private final QueueContext context;
    private final Backlog backlog;
    private long bytesUnderWay;

    Outbox(QueueContext context, Backlog backlog) {
        this.context = context;
        this.backlog = backlog;
    }

    /** Removes a held message, as a dead letter if the queue has an exchange for those. */
    void bury(Lane lane, Chunk chunk, int slot, Departure reason) {
        if (context.settings.deadLettering() == null) {
            context.effects.dropped(reason);
        } else {
            add(chunk.message(slot), reason, chunk.publication(slot));
        }
        lane.settle(chunk, slot);
    }

    void add(Message message, Departure reason, @Nullable Publication publication) {
        backlog.lane(LANE).append(message, reason.code, publication);
    }

    void forward() {
        forwardUpTo(WINDOW_BYTES);
    }

    /** For a queue that is being deleted. */
    void forwardAllInMemory() {
        forwardUpTo(Long.MAX_VALUE);
    }

    private void forwardUpTo(long windowBytes) {
        Lane lane = backlog.existingLane(LANE);
        while (lane != null && bytesUnderWay < windowBytes) {
            Chunk chunk = lane.head();
            if (chunk == null) {
                return;
            }
            int slot = Chunk.firstOf(chunk.ready);
            Message message = chunk.message(slot);
            lane.hold(chunk, slot);
            bytesUnderWay += message.memoryBytes();
            context.effects.forward(chunk.position(slot), message, Departure.ofCode(chunk.note(slot)));
        }
    }

    void forwarded(LongList positions, long memoryBytes) {
        bytesUnderWay -= memoryBytes;
        Lane lane = backlog.lane(LANE);
        for (int i = 0; i < positions.size(); i++) {
            long position = positions.getLong(i);
            Chunk chunk = lane.pager().find(Position.chunkNumber(position));
            if (chunk != null && chunk.isHeld(Position.slot(position))) {
                lane.settle(chunk, Position.slot(position));
            }
        }
    }

    long countNotYetForwarded() {
        Lane lane = backlog.existingLane(LANE);
        return lane == null ? 0 : lane.readyCount();
    }

    long count() {
        Lane lane = backlog.existingLane(LANE);
        return lane == null ? 0 : lane.readyCount() + lane.heldCount();
    }
}
