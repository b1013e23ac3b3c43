package quarry.topology;

import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import quarry.message.Delay;
import quarry.message.Message;
import quarry.message.ShortString;

/**
 * Follows a message through exchanges, and the exchanges bound to them, to its queues. It reuses its lists from message
 * to message, so each thread has its own, and a result is valid until the next call.
 */
public final class Routing<Q> {
    /** Up to this many destinations, looking through them is quicker than a hash set. */
    private static final int FEW = 8;

    private final Directory<Q> directory;
    private final List<Destination<Q>> reached = new ArrayList<>();
    private final ObjectOpenHashSet<Destination<Q>> reachedSet = new ObjectOpenHashSet<>();
    private final List<DeclaredQueue<Q>> queues = new ArrayList<>();
    private final Consumer<Destination<Q>> onMatch = this::reach;
    private int matches;
    private boolean byKeyAlone;

    public Routing(Directory<Q> directory) {
        this.directory = directory;
    }

    /** The queues that a message reaches with its own key and some more, each once. */
    public List<DeclaredQueue<Q>> route(Exchange<Q> start, Message message, List<ShortString> extraKeys) {
        reset();
        byKeyAlone = extraKeys.isEmpty();
        reached.add(start);
        for (int i = 0; i < reached.size(); i++) {
            Destination<Q> next = reached.get(i);
            if (next instanceof Exchange<Q> exchange) {
                passThrough(exchange, message, extraKeys);
            } else {
                queues.add((DeclaredQueue<Q>) next);
            }
        }
        return queues;
    }

    /** Whether the last result holds for every message with the same key and no extra keys. */
    public boolean wasByKeyAlone() {
        return byKeyAlone;
    }

    private void reset() {
        reached.clear();
        queues.clear();
        if (!reachedSet.isEmpty()) {
            int size = reachedSet.size();
            reachedSet.clear();
            // Clearing takes as long as the table is large, so one huge fan-out must not leave its table behind.
            reachedSet.trim(size * 2);
        }
    }

    private void passThrough(Exchange<Q> exchange, Message message, List<ShortString> extraKeys) {
        DeclaredQueue<Q> delayQueue = exchange.delayQueue;
        byKeyAlone &= delayQueue == null && exchange.router.routesByKey();
        if (delayQueue != null && Delay.millisOf(message) > 0) {
            reach(delayQueue);
            return;
        }
        matches = 0;
        exchange.router.route(message.routingKey(), message, onMatch);
        for (int i = 0; i < extraKeys.size() && !exchange.router.ignoresKey(); i++) {
            exchange.router.route(extraKeys.get(i), message, onMatch);
        }
        ShortString alternateName = matches == 0 ? exchange.alternate : null;
        Exchange<Q> alternate = alternateName == null ? null : directory.findExchange(alternateName);
        if (alternate != null) {
            reach(alternate);
        }
    }

    private void reach(Destination<Q> destination) {
        matches++;
        if (reached.size() == FEW && reachedSet.isEmpty()) {
            reachedSet.addAll(reached);
        }
        if (reached.size() < FEW ? !reached.contains(destination) : reachedSet.add(destination)) {
            reached.add(destination);
        }
    }
}
