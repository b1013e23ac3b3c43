package quarry.broker;

import it.unimi.dsi.fastutil.longs.LongAVLTreeSet;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.longs.LongSortedSet;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import quarry.broker.report.Metric;

/** Answers a channel's publishes in their order, a socket read's worth at a time. */
final class PublisherConfirms {
    /** The publishes of one read. They are answered when every queue that got any of them has answered. */
    final class Round {
        private final long lastTag;
        private int unanswered;
        private @Nullable LongSortedSet refused;

        private Round(long lastTag, int queues) {
            this.lastTag = lastTag;
            this.unanswered = queues;
        }

        void refuse(long tag) {
            if (refused == null) {
                refused = new LongAVLTreeSet();
            }
            refused.add(tag);
        }

        void answered() {
            unanswered--;
            answerCompleteRounds();
        }
    }

    private final Channel.Listener listener;
    private final Counters counters;
    private final Deque<Round> rounds = new ArrayDeque<>();
    private final LongList refusedAtOnce = new LongArrayList();
    private long lastTag;
    private long answeredUpTo;

    PublisherConfirms(Channel.Listener listener, Counters counters) {
        this.listener = listener;
        this.counters = counters;
    }

    long unansweredCount() {
        return lastTag - answeredUpTo;
    }

    long nextTag() {
        return ++lastTag;
    }

    /** Counts a publish that goes to no queue, and is refused. */
    void refuseNext() {
        refusedAtOnce.add(nextTag());
    }

    Round endRound(int queues) {
        Round round = new Round(lastTag, queues);
        if (!refusedAtOnce.isEmpty()) {
            refusedAtOnce.forEach(round::refuse);
            refusedAtOnce.clear();
        }
        rounds.add(round);
        answerCompleteRounds();
        return round;
    }

    private void answerCompleteRounds() {
        long safeUpTo = answeredUpTo;
        while (!rounds.isEmpty() && rounds.element().unanswered == 0) {
            Round round = rounds.remove();
            if (round.refused != null) {
                // Each refusal goes out before any confirm that reaches past it.
                round.refused.forEach(tag -> {
                    confirmUpTo(tag - 1);
                    listener.refused(tag);
                    answeredUpTo = tag;
                });
            }
            safeUpTo = round.lastTag;
        }
        confirmUpTo(safeUpTo);
    }

    private void confirmUpTo(long tag) {
        if (tag > answeredUpTo) {
            counters.add(Metric.CONFIRMED, tag - answeredUpTo);
            listener.confirmed(answeredUpTo + 1, tag);
            answeredUpTo = tag;
        }
    }

    void close() {
        rounds.clear();
    }
}
