package quarry.topology;

import it.unimi.dsi.fastutil.objects.ObjectOpenHashSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.message.Delay;
import quarry.message.Message;
import quarry.message.RoutingKeys;
import quarry.message.ShortString;
import quarry.queue.QueueType;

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
    private @Nullable List<RouteStep> steps;

    public Routing(Directory<Q> directory) {
        this.directory = directory;
    }

    /**
     * The queues that a message reaches with its own key and some more, each once. Throws a {@code BrokerException} if a
     * plugin on the way is missing or fails.
     */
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

    /** Routes a message, and tells each step. It goes on past a delay, as the message will. */
    public List<RouteStep> explain(Exchange<Q> start, Message message) {
        List<RouteStep> taken = new ArrayList<>();
        steps = taken;
        try {
            List<ShortString> extraKeys = RoutingKeys.extra(message);
            for (DeclaredQueue<Q> queue : List.copyOf(route(start, message, extraKeys))) {
                Exchange<Q> delaying = queue.settings().type() == QueueType.DELAY
                        ? directory.findExchange(ShortString.of(queue.name()))
                        : null;
                if (delaying != null) {
                    route(delaying, Delay.markServed(message), extraKeys);
                }
            }
        } finally {
            steps = null;
        }
        return taken.stream().distinct().toList();
    }

    /** Whether the last result holds for every message with the same key and no extra keys. */
    public boolean wasByKeyAlone() {
        return byKeyAlone;
    }

    /** Lets go of the last result, whose queues may since have been deleted. */
    public void reset() {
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
            note(exchange, exchange, RouteStep.Via.DELAY);
            reach(delayQueue);
            return;
        }
        matches = 0;
        Consumer<Destination<Q>> matched =
                steps == null ? onMatch : onMatch.andThen(next -> note(exchange, next, RouteStep.Via.BINDING));
        exchange.router.route(message.routingKey(), message, matched);
        for (int i = 0; i < extraKeys.size() && !exchange.router.ignoresKey(); i++) {
            exchange.router.route(extraKeys.get(i), message, matched);
        }
        ShortString alternateName = matches == 0 ? exchange.alternate : null;
        Exchange<Q> alternate = alternateName == null ? null : directory.findExchange(alternateName);
        if (alternate != null) {
            note(exchange, alternate, RouteStep.Via.ALTERNATE);
            reach(alternate);
        }
    }

    private void note(Exchange<Q> source, Destination<Q> next, RouteStep.Via via) {
        if (steps != null) {
            var target = next instanceof Exchange ? BindingDefinition.Target.EXCHANGE : BindingDefinition.Target.QUEUE;
            steps.add(new RouteStep(source.name(), target, next.name(), via));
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
