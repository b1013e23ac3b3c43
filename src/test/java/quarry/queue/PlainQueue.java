package quarry.queue;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import quarry.queue.BrowsePage.State;
import quarry.queue.QueueSettings.Overflow;
import quarry.queue.QueueSettings.Retry;
import quarry.queue.QueueSettings.RetryType;

/** What a queue does, written with lists and with no thought for speed, memory or a disk. */
final class PlainQueue {
    static final class Item {
        final Sent sent;
        long place;
        boolean retried;
        long dueMillis;
        int deliveryCount;
        boolean delivered;

        /** Marking too many as redelivered is allowed after a crash. */
        boolean sawCrash;

        Item(Sent sent) {
            this.sent = sent;
        }
    }

    final List<String> departures = new ArrayList<>();
    int dropped;
    int duplicates;

    private final Rig rig;
    private final List<Item> ready = new ArrayList<>();
    private final Map<Integer, Item> held = new HashMap<>();
    private final List<Item> postponed = new ArrayList<>();
    private final Map<String, Long> keyExpiries = new HashMap<>();
    private final Map<String, Sent> keyHolders = new HashMap<>();
    private long places;
    private long offeredBelowPlace;
    private int urgentInARow;

    /** The rig gives only the time and the settings. */
    PlainQueue(Rig rig) {
        this.rig = rig;
    }

    private QueueSettings settings() {
        return rig.core.settings();
    }

    /** Returns false if the message is refused. */
    boolean publish(Sent sent, Publication.Origin origin) {
        Item item = new Item(sent);
        boolean keyed = sent.key() != null && settings().deduplicationMillis() > 0;
        Overflow overflow = settings().length().overflow();
        if (keyed && keyExpiries.getOrDefault(sent.key(), 0L) > rig.nowMillis) {
            duplicates++;
            return true;
        }
        if (origin == Publication.Origin.CLIENT && overflow != Overflow.DROP_HEAD && isTooLongWith(1, sent.size())) {
            if (overflow == Overflow.REJECT_PUBLISH_DLX && settings().deadLettering() != null) {
                bury(item, Departure.MAXLEN);
            }
            return false;
        }
        if (keyed) {
            keyExpiries.put(sent.key(), rig.nowMillis + settings().deduplicationMillis());
            keyHolders.put(sent.key(), sent);
        }
        if (settings().type() == QueueType.DELAY) {
            postpone(item, rig.nowMillis + sent.delayMillis());
        } else {
            append(item);
        }
        return true;
    }

    private boolean isTooLongWith(int messages, int bytes) {
        return ready.size() + messages > settings().length().messages()
                || readyBytes() + bytes > settings().length().bytes();
    }

    private long readyBytes() {
        return ready.stream().mapToLong(item -> item.sent.size()).sum();
    }

    private void append(Item item) {
        item.place = places++;
        ready.add(item);
    }

    private void postpone(Item item, long dueMillis) {
        item.dueMillis = dueMillis;
        postponed.add(item);
        postponed.sort(Comparator.comparingLong(one -> one.dueMillis));
    }

    /** Null if nothing is ready. */
    Item take() {
        catchUp();
        Item item = head();
        if (item != null) {
            ready.remove(item);
            held.put(item.sent.id(), item);
            urgentInARow = settings().type() == QueueType.QUORUM && priority(item) > 0 ? urgentInARow + 1 : 0;
        }
        return item;
    }

    private Item head() {
        boolean normalsTurn = urgentInARow >= 2 && ready.stream().anyMatch(item -> priority(item) == 0);
        return ready.stream()
                .filter(item -> !normalsTurn || priority(item) == 0)
                .min(deliveryOrder())
                .orElse(null);
    }

    /** Every message, in the order of browsing. */
    List<Item> contents() {
        List<Item> items = new ArrayList<>(ready);
        items.addAll(held.values());
        items.sort(deliveryOrder());
        items.addAll(postponed);
        return items;
    }

    State stateOf(Item item) {
        if (held.containsKey(item.sent.id())) {
            return State.UNACKNOWLEDGED;
        }
        return postponed.contains(item) ? State.POSTPONED : State.READY;
    }

    private Comparator<Item> deliveryOrder() {
        return Comparator.<Item>comparingInt(item -> -priority(item))
                .thenComparing(item -> !item.retried)
                .thenComparingLong(item -> item.place);
    }

    private int priority(Item item) {
        return item.sent.priorityIn(settings());
    }

    void settle(int id, Outcome outcome) {
        Item item = held.remove(id);
        switch (outcome) {
            case ACCEPTED -> {}
            case REJECTED -> bury(item, Departure.REJECTED);
            case UNSENT -> ready.add(item);
            case FAILED, RETURNED -> requeue(item, outcome);
        }
    }

    private void requeue(Item item, Outcome outcome) {
        Retry retry = settings().retry();
        if (settings().type() == QueueType.QUORUM || retry.type() != RetryType.DISABLED) {
            item.deliveryCount++;
        }
        if (item.deliveryCount > settings().deliveryLimit()) {
            bury(item, Departure.DELIVERY_LIMIT);
        } else if (retry.type() == RetryType.ALL || retry.type().name().equals(outcome.name())) {
            double factor =
                    retry.multiplier() == 0 ? item.deliveryCount : Math.pow(retry.multiplier(), item.deliveryCount - 1);
            long delayMillis = (long) Math.min(retry.minMillis() * factor, (double) retry.maxMillis());
            postpone(item, Math.min(rig.nowMillis + delayMillis, deadline(item)));
        } else {
            ready.add(item);
        }
    }

    private long deadline(Item item) {
        long ownMillis = item.sent.ttlMillis() == null ? Long.MAX_VALUE : item.sent.ttlMillis();
        long ttlMillis = Math.min(ownMillis, settings().messageTtlMillis());
        return ttlMillis == Long.MAX_VALUE ? ttlMillis : item.sent.atMillis() + ttlMillis;
    }

    private void bury(Item item, Departure reason) {
        if (settings().deadLettering() == null) {
            dropped++;
        } else {
            departures.add(item.sent.id() + " " + reason);
        }
    }

    long purge() {
        int count = ready.size() + postponed.size();
        ready.clear();
        postponed.clear();
        return count;
    }

    void restart(boolean crash) {
        ready.addAll(held.values());
        held.clear();
        ready.removeIf(item -> !item.sent.survivesRestartIn(settings()));
        ready.forEach(item -> item.sawCrash |= crash);
        keyExpiries.keySet().removeIf(key -> !keyHolders.get(key).survivesRestartIn(settings()));
        urgentInARow = 0;
    }

    /** Takes a message that is ready again after a restart, for a transaction that had settled it. */
    void hold(int id) {
        ready.stream().filter(item -> item.sent.id() == id).forEach(item -> held.put(id, item));
        ready.remove(held.get(id));
    }

    /** Does what time asks for. A new message is offered to consumers before it can expire. */
    private void catchUp() {
        while (!postponed.isEmpty() && postponed.get(0).dueMillis <= rig.nowMillis) {
            Item item = postponed.remove(0);
            if (settings().type() == QueueType.DELAY) {
                departures.add(item.sent.id() + " " + Departure.DUE);
            } else {
                item.retried = true;
                append(item);
            }
        }
        for (Item item : List.copyOf(ready)) {
            if (deadline(item) <= rig.nowMillis && (item.retried || item.place < offeredBelowPlace)) {
                ready.remove(item);
                bury(item, Departure.EXPIRED);
            }
        }
    }

    /** Consumers have taken what they can. */
    QueueStatus comeToRest(int consumers) {
        offeredBelowPlace = places;
        catchUp();
        while (settings().length().overflow() == Overflow.DROP_HEAD && isTooLongWith(0, 0)) {
            Item item = head();
            ready.remove(item);
            bury(item, Departure.MAXLEN);
        }
        return new QueueStatus(ready.size(), readyBytes(), held.size(), postponed.size(), 0, consumers);
    }
}
