package quarry.blackbox;

import com.rabbitmq.client.Envelope;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Records what clients did and saw across crashes, and names each broken promise. Unless told otherwise, it expects
 * one consumer at a time on a queue, and that only the end of a consumer requeues. Any thread may call it.
 */
final class Ledger {
    private static final int MAX_REPORTED = 20;

    /** What one sender has sent to one queue. */
    private record Route(int sender, String queue) {}

    private static final class Account {
        final BitSet published = new BitSet();
        final BitSet confirmed = new BitSet();
        final BitSet seen = new BitSet();
        final BitSet seenUnmarked = new BitSet();
        final BitSet acknowledged = new BitSet();
        int lastSeenByThisConsumer = -1;
    }

    private final Map<Route, Account> accounts = new LinkedHashMap<>();
    private final List<String> violations = new ArrayList<>();
    private final Set<String> unordered = new HashSet<>();
    private final Set<String> shared = new HashSet<>();
    private final Set<Integer> transactional = new HashSet<>();
    private long confirms;
    private long repeats;

    /** For a queue that the broker moves messages to: delays differ, and a crash repeats a move. */
    synchronized void allowAnyOrder(String queue) {
        unordered.add(queue);
    }

    /** With several consumers, a first delivery may be reported after its repetition. Only one copy may be unmarked. */
    synchronized void allowManyConsumers(String queue) {
        unordered.add(queue);
        shared.add(queue);
    }

    /** Each parcel of this sender must reach all its queues or none, confirmed or not. */
    synchronized void expectAllOrNothing(int sender) {
        transactional.add(sender);
    }

    /** Call before the publish, with the queues that the message should reach. */
    synchronized void publishing(Parcel parcel, Collection<String> queues) {
        queues.forEach(queue -> account(parcel, queue).published.set(parcel.number()));
    }

    synchronized void confirmed(Parcel parcel) {
        confirms++;
        accounts.forEach((route, account) -> {
            if (route.sender() == parcel.sender() && account.published.get(parcel.number())) {
                account.confirmed.set(parcel.number());
            }
        });
    }

    /** A new consumer starts again from the oldest message that is left. */
    synchronized void consumerStarting(String queue) {
        accounts.forEach((route, account) -> {
            if (route.queue().equals(queue)) {
                account.lastSeenByThisConsumer = -1;
            }
        });
    }

    /** Returns the parcel, unless the body is damaged. */
    synchronized Optional<Parcel> delivered(String queue, Envelope envelope, byte[] body) {
        Optional<Parcel> parcel = Parcel.read(body);
        parcel.ifPresentOrElse(
                intact -> checkDelivery(queue, envelope, intact),
                () -> report("damaged: a body of %d bytes in %s".formatted(body.length, queue)));
        return parcel;
    }

    /** Call before the ack is sent. From then on the broker may forget the message, or deliver it again. */
    synchronized void acknowledging(String queue, Parcel parcel) {
        account(parcel, queue).acknowledged.set(parcel.number());
    }

    /** Call once every queue is drained: a confirmed message that nobody has acknowledged by then is lost. */
    synchronized List<String> violations() {
        var all = new ArrayList<>(violations);
        accounts.forEach((route, account) -> {
            var lost = (BitSet) account.confirmed.clone();
            lost.andNot(account.acknowledged);
            if (!lost.isEmpty()) {
                all.add("lost: %d from %s, starting with number %d"
                        .formatted(lost.cardinality(), route, lost.nextSetBit(0)));
            }
        });
        for (int sender : transactional) {
            long outcomes = accounts.entrySet().stream()
                    .filter(account -> account.getKey().sender() == sender)
                    .map(account -> account.getValue().seen)
                    .distinct()
                    .count();
            if (outcomes > 1) {
                all.add("applied in part: a transaction of sender " + sender);
            }
        }
        return all;
    }

    synchronized long confirms() {
        return confirms;
    }

    /** How many deliveries were of a message that had been seen before. */
    synchronized long repeats() {
        return repeats;
    }

    private void checkDelivery(String queue, Envelope envelope, Parcel parcel) {
        Account account = account(parcel, queue);
        int number = parcel.number();
        if (!account.published.get(number)) {
            report("invented: %s in %s".formatted(parcel, queue));
            return;
        }
        boolean repeat = account.seen.get(number);
        int predecessor = repeat ? account.lastSeenByThisConsumer : account.seen.length() - 1;
        if (number <= predecessor && !unordered.contains(queue)) {
            report("reordered: %s after number %d in %s".formatted(parcel, predecessor, queue));
        }
        repeats += repeat ? 1 : 0;
        if (!envelope.isRedeliver()) {
            if (shared.contains(queue) ? account.seenUnmarked.get(number) : repeat) {
                report("not marked redelivered: %s in %s".formatted(parcel, queue));
            }
            account.seenUnmarked.set(number);
        }
        account.seen.set(number);
        account.lastSeenByThisConsumer = number;
    }

    private Account account(Parcel parcel, String queue) {
        return accounts.computeIfAbsent(new Route(parcel.sender(), queue), route -> new Account());
    }

    synchronized void report(String violation) {
        if (violations.size() < MAX_REPORTED) {
            violations.add(violation);
        }
    }
}
