package quarry.queue;

import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import java.util.LinkedHashSet;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;

/** A queue's consumers, and whose turn it is: the highest priority that has room, and within it round robin. */
final class Subscribers {
    /** Nothing tells a queue that other queues' consumers have given memory back, so it looks this often. */
    private static final long HOARDERS_REVIEW_MILLIS = 500;

    private final QueueContext context;
    private final Long2ObjectLinkedOpenHashMap<Subscriber> byId = new Long2ObjectLinkedOpenHashMap<>(0);
    private final PriorityQueue<Subscriber> line = new PriorityQueue<>(1, Subscribers::compareTurns);
    private final Set<Subscriber> withSharedLimit = new LinkedHashSet<>(0);
    private @Nullable Subscriber singleActive;

    /** Takes over from the single active consumer, which gets nothing more meanwhile. */
    private @Nullable Subscriber successor;

    private long turns;
    private long reviewAtMillis = QueueCore.NEVER;

    Subscribers(QueueContext context) {
        this.context = context;
    }

    private static int compareTurns(Subscriber a, Subscriber b) {
        int order = Integer.compare(b.options.priority(), a.options.priority());
        return order != 0 ? order : Long.compare(a.turn, b.turn);
    }

    int count() {
        return byId.size();
    }

    void add(Subscriber subscriber) {
        boolean wantsAll = subscriber.options.access() == Subscriber.Access.EXCLUSIVE;
        boolean conflict = byId.isEmpty()
                ? wantsAll && context.settings.singleActiveConsumer()
                : wantsAll || byId.get(byId.firstLongKey()).options.access() == Subscriber.Access.EXCLUSIVE;
        if (conflict) {
            throw new BrokerException(ReplyCode.ACCESS_REFUSED, context.identity.description() + " in exclusive use");
        }
        byId.put(subscriber.id, subscriber);
        electSingleActive();
        lineUp(subscriber);
    }

    /** Returns whether it was a subscriber. */
    boolean remove(long id) {
        Subscriber subscriber = byId.remove(id);
        if (subscriber == null) {
            return false;
        }
        // It leaves the line when it comes up, or with many others at once. Searching for each would be quadratic.
        subscriber.creditBytes = 0;
        if (line.size() > 2 * byId.size()) {
            line.removeIf(waiting -> !byId.containsKey(waiting.id));
        }
        withSharedLimit.remove(subscriber);
        if (subscriber == singleActive) {
            singleActive = null;
        }
        electSingleActive();
        return true;
    }

    /**
     * The longest-standing consumer is the active one. On a quorum queue a higher priority comes first, and takes over
     * once the active consumer has settled what it holds.
     */
    private void electSingleActive() {
        if (!context.settings.singleActiveConsumer() || byId.isEmpty()) {
            return;
        }
        Subscriber elected = byId.get(byId.firstLongKey());
        if (context.settings.type() == QueueType.QUORUM) {
            for (Subscriber other : byId.values()) {
                elected = other.options.priority() > elected.options.priority() ? other : elected;
            }
        }
        boolean handingOver = singleActive != null && singleActive != elected && singleActive.unacknowledged > 0;
        successor = handingOver ? elected : null;
        singleActive = handingOver ? singleActive : elected;
        lineUp(elected);
    }

    long singleActiveId() {
        return singleActive == null ? Settlement.NO_SUBSCRIBER : singleActive.id;
    }

    private boolean isActive(Subscriber subscriber) {
        return !context.settings.singleActiveConsumer() || (subscriber == singleActive && successor == null);
    }

    void noteSettled(long id, int count) {
        Subscriber subscriber = byId.get(id);
        if (subscriber != null) {
            subscriber.unacknowledged -= count;
            if (successor != null) {
                electSingleActive();
            }
            lineUp(subscriber);
        }
    }

    void addCredit(long id, long bytes) {
        Subscriber subscriber = byId.get(id);
        if (subscriber != null) {
            subscriber.creditBytes += bytes;
            lineUp(subscriber);
        }
    }

    void setSharedLimit(long id, boolean shared) {
        Subscriber subscriber = byId.get(id);
        if (subscriber != null && subscriber.needsSlots != shared) {
            subscriber.needsSlots = shared;
            subscriber.slots = 0;
            subscriber.askedForSlots = false;
            withSharedLimit.remove(subscriber);
            if (shared) {
                withSharedLimit.add(subscriber);
            }
            lineUp(subscriber);
        }
    }

    void addSlots(long id, int slots) {
        Subscriber subscriber = byId.get(id);
        if (subscriber != null) {
            subscriber.slots += slots;
            subscriber.askedForSlots = false;
            lineUp(subscriber);
        }
    }

    /** After a dispatch: asks for the slots that could be used now, and returns those that cannot. */
    void balanceSlots(long readyCount) {
        for (Subscriber subscriber : withSharedLimit) {
            int usable = isActive(subscriber) ? (int) Math.min(readyCount, subscriber.room()) : 0;
            if (usable == 0 && subscriber.slots > 0) {
                subscriber.sink.returnSlots(subscriber.slots);
                subscriber.slots = 0;
            } else if (usable > 0 && subscriber.slots == 0 && !subscriber.askedForSlots) {
                subscriber.askedForSlots = true;
                subscriber.sink.requestSlots(usable);
            }
        }
    }

    private boolean mayGetOne(Subscriber subscriber) {
        if (!subscriber.canTake() || !isActive(subscriber)) {
            return false;
        }
        if (subscriber.unacknowledged < context.effects.maxHeldByEach()) {
            return true;
        }
        reviewAtMillis = Math.min(reviewAtMillis, context.nowMillis + HOARDERS_REVIEW_MILLIS);
        return false;
    }

    /** Lines up again those who were left out for holding too much, if that is no longer so. */
    void reviewHoarders() {
        if (reviewAtMillis <= context.nowMillis) {
            reviewAtMillis = QueueCore.NEVER;
            byId.values().forEach(this::lineUp);
        }
    }

    long wakeAtMillis() {
        return reviewAtMillis;
    }

    private void lineUp(Subscriber subscriber) {
        if (!subscriber.inLine && mayGetOne(subscriber)) {
            subscriber.inLine = true;
            subscriber.turn = turns++;
            line.add(subscriber);
        }
    }

    /** Who gets the next message, if anyone can take one. */
    @Nullable
    Subscriber next() {
        Subscriber first = line.peek();
        while (first != null && !mayGetOne(first)) {
            line.remove().inLine = false;
            first = line.peek();
        }
        return first;
    }

    /** The one that {@link #next} named has had its message. */
    void endTurn() {
        if (line.size() > 1) {
            Subscriber served = line.remove();
            served.inLine = false;
            lineUp(served);
        }
    }
}
