package quarry.broker.loop;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.EventExecutor;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Verticle;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;

/** Vert.x's event loops. */
public final class Loops {
    /** A verticle that tells which loop it was started on. */
    public interface Resident extends Verticle {
        Loop loop();
    }

    private final Vertx vertx;
    private final List<Loop> all = new ArrayList<>();

    public Loops(Vertx vertx) {
        this.vertx = vertx;
        List<EventExecutor> threads = new ArrayList<>();
        ((VertxInternal) vertx).getEventLoopGroup().forEach(threads::add);
        for (EventExecutor thread : threads) {
            all.add(new Loop(all.size(), threads.size(), (EventLoop) thread));
        }
    }

    public List<Loop> all() {
        return all;
    }

    /** The loop of the calling thread. */
    public Loop current() {
        return all.stream()
                .filter(Loop::isCurrent)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("not on an event loop"));
    }

    public Loop currentOrFirst() {
        return all.stream().filter(Loop::isCurrent).findFirst().orElse(all.get(0));
    }

    /** Gathers something from every loop. The result completes on any of them. */
    public <T> Future<List<T>> collect(Function<Loop, T> part) {
        List<T> parts = new CopyOnWriteArrayList<>();
        return onEach(loop ->
                        Future.succeededFuture(loop).map(part).map(parts::add).mapEmpty())
                .map(parts);
    }

    /** Runs an action on every loop. The result completes on any of them. */
    public Future<Void> onEach(Function<Loop, Future<Void>> action) {
        List<Future<Void>> results = new ArrayList<>();
        for (Loop loop : all) {
            Promise<Void> done = Promise.promise();
            loop.execute(() -> action.apply(loop).onComplete(done));
            results.add(done.future());
        }
        return Future.all(results).mapEmpty();
    }

    /**
     * Deploys one verticle on each loop, and gives them in the loops' order. Vert.x deals instances out in turn, but
     * another thread can take a loop out of the round, and then it is dealt again.
     */
    public <V extends Resident> Future<List<V>> deployOnEach(Supplier<V> factory) {
        Set<V> instances = ConcurrentHashMap.newKeySet();
        Supplier<Verticle> recording = () -> {
            V instance = factory.get();
            instances.add(instance);
            return instance;
        };
        return vertx.deployVerticle(recording, new DeploymentOptions().setInstances(all.size()))
                .compose(id -> {
                    List<V> ordered = all.stream()
                            .flatMap(loop -> instances.stream()
                                    .filter(instance -> instance.loop() == loop)
                                    .limit(1))
                            .toList();
                    return ordered.size() == all.size()
                            ? Future.succeededFuture(ordered)
                            : vertx.undeploy(id).compose(undeployed -> deployOnEach(factory));
                });
    }
}
