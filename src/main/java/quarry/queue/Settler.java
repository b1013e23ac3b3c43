package quarry.queue;

import it.unimi.dsi.fastutil.longs.LongList;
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
            if (chunk == null || !chunk.isHeld(slot)) {
                continue;
            }
            if (chunk.isPagedOut() && needsMessage(outcome)) {
                readAndSettle(position, outcome, countdown);
            } else {
                apply(lane, chunk, slot, outcome);
            }
        }
    }

    /** For a transaction from before a restart, whose messages are ready again and still on disk. */
    void settleRecovered(List<Settlement> settlements, Runnable onSettled) {
        Countdown countdown = new Countdown(onSettled);
        for (Settlement settlement : settlements) {
            settlement.positions().forEach(position -> readAndSettle(position, settlement.outcome(), countdown));
        }
        countdown.arrive();
    }

    private void readAndSettle(long position, Outcome outcome, @Nullable Countdown countdown) {
        Lane lane = parts.backlog.lane(Position.lane(position));
        int slot = Position.slot(position);
        if (countdown != null) {
            countdown.remaining++;
        }
        lane.pager().visit(Position.chunkNumber(position), chunk -> {
            if (chunk != null && chunk.isReady(slot)) {
                lane.hold(chunk, slot);
            }
            if (chunk != null && chunk.isHeld(slot)) {
                apply(lane, chunk, slot, outcome);
            }
            if (countdown != null) {
                countdown.arrive();
            }
        });
    }

    private boolean needsMessage(Outcome outcome) {
        return switch (outcome) {
            case ACCEPTED, UNSENT -> false;
            case REJECTED -> context.settings.deadLettering() != null;
            case FAILED, RETURNED -> countsDeliveries();
        };
    }

    private boolean countsDeliveries() {
        return context.settings.type() == QueueType.QUORUM
                || context.settings.retry().type() != RetryType.DISABLED;
    }

    private void apply(Lane lane, Chunk chunk, int slot, Outcome outcome) {
        if (outcome == Outcome.ACCEPTED) {
            lane.settle(chunk, slot);
        } else if (outcome == Outcome.REJECTED) {
            parts.outbox.bury(lane, chunk, slot, Departure.REJECTED);
        } else if (outcome == Outcome.UNSENT || !countsDeliveries()) {
            parts.backlog.release(chunk, slot, chunk.note(slot));
        } else {
            countAndRequeue(lane, chunk, slot, outcome);
        }
    }

    private void countAndRequeue(Lane lane, Chunk chunk, int slot, Outcome outcome) {
        QueueSettings settings = context.settings;
        int note = Note.afterDelivery(chunk.note(slot));
        if (Note.deliveryCount(note) > settings.deliveryLimit()) {
            parts.outbox.bury(lane, chunk, slot, Departure.DELIVERY_LIMIT);
        } else if (settings.retry().delays(outcome)) {
            Message message = chunk.message(slot);
            long dueMillis = context.nowMillis + settings.retry().delayMillis(Note.deliveryCount(note));
            parts.postponed.add(message, note, Math.min(dueMillis, parts.expiry.deadline(message)));
            Publication unconfirmed = chunk.publication(slot);
            if (unconfirmed != null) {
                // Leaving the chunk does not make it safe: only the write of its new place does.
                unconfirmed.hold();
            }
            lane.settle(chunk, slot);
        } else {
            parts.backlog.release(chunk, slot, note);
        }
    }
}
