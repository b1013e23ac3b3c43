package quarry.protocol;

import io.vertx.core.Future;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import quarry.broker.Broker;
import quarry.net.Port;

/** A protocol's port. Every event loop accepts connections on it. */
public final class OpenPort {
    /** Vert.x lets the servers that ask for the same negative port share one free port. */
    private static final AtomicInteger FREE_PORT_KEYS = new AtomicInteger(-1000);

    private final Broker broker;
    private final List<Acceptor> acceptors;

    private OpenPort(Broker broker, List<Acceptor> acceptors) {
        this.broker = broker;
        this.acceptors = acceptors;
    }

    public static Future<OpenPort> start(Broker broker, Protocol protocol, Port port) {
        int wanted = port.number() == 0 ? FREE_PORT_KEYS.decrementAndGet() : port.number();
        return broker.loops()
                .deployOnEach(() -> new Acceptor(broker, protocol, port, wanted))
                .map(acceptors -> new OpenPort(broker, acceptors));
    }

    public int port() {
        return acceptors.get(0).port();
    }

    /** For a shutdown: halts the broker's deliveries, tells every client why it is disconnected, and frees the port. */
    public Future<Void> stop() {
        return broker.halt()
                .compose(halted ->
                        Future.all(acceptors.stream().map(Acceptor::shutDown).toList()))
                .mapEmpty();
    }
}
