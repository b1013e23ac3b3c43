package quarry.management;

import io.quarkus.arc.Unremovable;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.Application;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quarry.broker.Broker;

/** Connects the routes to a broker. The port is open before and after that, and answers 503. For any thread. */
@Singleton
public final class HttpApi {
    /** Has every route run on the event loop, whatever it returns. */
    @NonBlocking
    public static class OnEventLoops extends Application {}

    /** A download can take any time, and must not hold up a stop. */
    private static final long CLOSE_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private @Nullable Broker broker;
    private int requests;

    public synchronized void open(Broker started) {
        broker = started;
    }

    /** Refuses further requests, and blocks until those in progress are answered. */
    public synchronized void close() {
        broker = null;
        long deadline = System.nanoTime() + CLOSE_PATIENCE_NANOS;
        try {
            while (requests > 0 && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized Broker enter(RoutingContext request) {
        Broker serving = broker;
        if (serving == null) {
            throw ApiException.unavailable("the node is starting or stopping");
        }
        requests++;
        request.addEndHandler(over -> leave());
        return serving;
    }

    private synchronized void leave() {
        requests--;
        notifyAll();
    }

    @Produces
    @Unremovable
    static Call call(RoutingContext request) {
        return Call.of(request);
    }
}
