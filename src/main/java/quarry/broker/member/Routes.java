package quarry.broker.member;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import quarry.broker.Node;
import quarry.broker.loop.Loop;

/** Each loop's {@link Route} to each group, and to each other node's queues that are not replicated. */
final class Routes {
    private static final long IDLE_POLL_MILLIS = 10;

    /** The home is empty for a replicated group. */
    record Destination(int group, String home) {}

    private final Node node;
    private final Member member;
    private final List<Map<Destination, Route>> byLoop;

    Routes(Node node, Member member) {
        this.node = node;
        this.member = member;
        this.byLoop = node.loops.all().stream()
                .<Map<Destination, Route>>map(loop -> new HashMap<>())
                .toList();
    }

    /** For that loop. */
    Route from(Loop loop, Destination destination) {
        Map<Destination, Route> routes = byLoop.get(loop.index());
        Route route = routes.get(destination);
        if (route == null) {
            route = new Route(node, loop, member, destination);
            routes.put(destination, route);
            route.review();
        }
        return route;
    }

    /** For any thread. Who serves what has changed. */
    void review() {
        node.loops
                .all()
                .forEach(loop -> loop.execute(
                        () -> List.copyOf(byLoop.get(loop.index()).values()).forEach(Route::review)));
    }

    /** For any thread. Completes when everything that was sent has been answered. */
    Future<Void> whenIdle() {
        return node.loops.onEach(this::whenIdle);
    }

    private Future<Void> whenIdle(Loop loop) {
        return loop.after(IDLE_POLL_MILLIS)
                .compose(waited -> byLoop.get(loop.index()).values().stream().allMatch(Route::isIdle)
                        ? Future.succeededFuture()
                        : whenIdle(loop));
    }
}
