package quarry.queue;

import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.Message;
import quarry.queue.QueueSettings.RetryType;

/** Decides what becomes of a message that a consumer gives up: gone, dead-lettered, ready again, or retried later. */
final class Settler {
    /** Runs an action when the reads that some settlements need are done. */
    private static final class Countdown {
        private final Runnable action;
        private int remaining = 1;

        Countdown(Runnable action) {
            this.action = action;
        }

        void arrive() {
            if (--remaining == 0) {
                action.run();
            }
        }
    }

    private final QueueContext context;
    private final QueueParts parts;

    /** The positions of requeued messages that must be read before they can wait for their retry. */
    private final LongSet readForRetry = new LongOpenHashSet(0);

    Settler(QueueContext context, QueueParts parts) {
        this.context = context;
        this.parts = parts;
    }

    /** Positions that are not held are ignored, so a repeated settlement is harmless. */
    void settle(Settlement settlement) {
        settle(settlement, null);
    }

    void settleAll(List<Settlement> settlements, Runnable onSettled) {
        Countdown countdown = new Countdown(onSettled);
        settlements.forEach(settlement -> settle(settlement, countdown));
        countdown.arrive();
    }

    private void settle(Settlement settlement, @Nullable Countdown countdown) {
        if (settlement.epoch() != context.epoch) {
            return;
        }
        LongList positions = settlement.positions();
        Outcome outcome = settlement.outcome();
        parts.subscribers.noteSettled(settlement.subscriberId(), positions.size());
        for (int i = 0; i < positions.size(); i++) {
            long position = positions.getLong(i);
            Lane lane = parts.backlog.lane(Position.lane(position));
            Chunk chunk = lane.pager().find(Position.chunkNumber(position));
            int slot = Position.slot(position);
            if (chunk != null && chunk.isHeld(slot)) {
                apply(lane, chunk, slot, outcome, countdown);
            }
        }
    }

    /** For a transaction from before a restart, whose messages are ready again and still on disk. */
    void settleRecovered(List<Settlement> settlements, Runnable onSettled) {
        Countdown countdown = new Countdown(onSettled);
        for (Settlement settlement : settlements) {
            settlement.positions().forEach(position -> settleRecovered(position, settlement.outcome(), countdown));
        }
        countdown.arrive();
    }

    private void settleRecovered(long position, Outcome outcome, Countdown countdown) {
        Lane lane = parts.backlog.lane(Position.lane(position));
        int slot = Position.slot(position);
        visit(lane, Position.chunkNumber(position), countdown, chunk -> {
            if (chunk != null && chunk.isReady(slot)) {
                lane.hold(chunk, slot);
            }
            if (chunk != null && chunk.isHeld(slot)) {
                apply(lane, chunk, slot, outcome, countdown);
            }
        });
    }

    /** Removes the messages that are on their way to a retry, and returns their number. */
    int purge() {
        int count = 0;
        for (long position : readForRetry) {
            Lane lane = parts.backlog.lane(Position.lane(position));
            Chunk chunk = lane.pager().find(Position.chunkNumber(position));
            if (chunk != null && chunk.isHeld(Position.slot(position))) {
                lane.settle(chunk, Position.slot(position));
                count++;
            }
        }
        return count;
    }

    /** Only a move to another place waits for a read. A requeue does not, or later messages would overtake it. */
    private void apply(Lane lane, Chunk chunk, int slot, Outcome outcome, @Nullable Countdown countdown) {
        if (outcome == Outcome.ACCEPTED) {
            lane.settle(chunk, slot);
        } else if (outcome == Outcome.REJECTED) {
            bury(lane, chunk, slot, Departure.REJECTED, countdown);
        } else if (outcome == Outcome.UNSENT || !countsDeliveries()) {
            parts.backlog.release(chunk, slot, chunk.note(slot));
        } else {
            countAndRequeue(lane, chunk, slot, outcome, countdown);
        }
    }

    private boolean countsDeliveries() {
        return context.settings.type() == QueueType.QUORUM
                || context.settings.retry().type() != RetryType.DISABLED;
    }

    private void countAndRequeue(Lane lane, Chunk chunk, int slot, Outcome outcome, @Nullable Countdown countdown) {
        QueueSettings settings = context.settings;
        int note = Note.afterDelivery(chunk.note(slot));
        if (Note.deliveryCount(note) > settings.deliveryLimit()) {
            bury(lane, chunk, slot, Departure.DELIVERY_LIMIT, countdown);
        } else if (settings.retry().delays(outcome)) {
            long dueMillis = context.nowMillis + settings.retry().delayMillis(Note.deliveryCount(note));
            readForRetry.add(chunk.position(slot));
            visit(lane, chunk.number, countdown, unused -> postpone(lane, chunk, slot, note, dueMillis));
        } else {
            parts.backlog.release(chunk, slot, note);
        }
    }

    private void bury(Lane lane, Chunk chunk, int slot, Departure reason, @Nullable Countdown countdown) {
        if (!chunk.isPagedOut() || context.settings.deadLettering() == null) {
            parts.outbox.bury(lane, chunk, slot, reason);
            return;
        }
        visit(lane, chunk.number, countdown, unused -> {
            if (chunk.isHeld(slot)) {
                parts.outbox.bury(lane, chunk, slot, reason);
            }
        });
    }

    private void postpone(Lane lane, Chunk chunk, int slot, int note, long dueMillis) {
        readForRetry.remove(chunk.position(slot));
        if (!chunk.isHeld(slot)) {
            return;
        }
        Message message = chunk.message(slot);
        parts.postponed.add(message, note, Math.min(dueMillis, parts.expiry.deadline(message)));
        Publication unconfirmed = chunk.publication(slot);
        if (unconfirmed != null) {
            // Leaving the chunk does not make it safe: only the write of its new place does.
            unconfirmed.hold();
        }
        lane.settle(chunk, slot);
    }

    private static void visit(Lane lane, long chunkNumber, @Nullable Countdown countdown, ChunkReads.Visit visit) {
        if (countdown != null) {
            countdown.remaining++;
        }
        lane.pager().visit(chunkNumber, chunk -> {
            visit.accept(chunk);
            if (countdown != null) {
                countdown.arrive();
            }
        });
    }
}
