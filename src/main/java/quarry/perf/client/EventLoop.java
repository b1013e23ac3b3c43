package quarry.perf.client;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/** Serves connections to one broker in turns: read what arrived, let the caller write, then send once per socket. */
public final class EventLoop implements AutoCloseable {
    /** One read per socket and turn takes at most this much, so that it stays in the processor's cache. */
    private static final int READ_BYTES = 256 * 1024;

    private static final int TICK_MILLIS = 100;

    /** The caller's part of a turn. */
    public interface Turn {
        /** Returns whether there is more to do without waiting for the broker. */
        boolean take(long nowNanos);
    }

    private final Endpoint endpoint;
    private final Duration patience;
    private final Selector selector;
    private final ByteBuffer readBuffer = ByteBuffer.allocateDirect(READ_BYTES);
    private final List<Client> connections = new ArrayList<>();
    private final Consumer<SelectionKey> reader = this::read;
    private long nowNanos = System.nanoTime();
    private long tickedAtNanos = nowNanos;
    private long progressedAtNanos = nowNanos;

    /** A wait fails once nothing has progressed for as long as {@code patience}. */
    public EventLoop(Endpoint endpoint, Duration patience) {
        this.endpoint = endpoint;
        this.patience = patience;
        try {
            selector = Selector.open();
        } catch (IOException e) {
            throw new RunFailure("cannot open a selector", e);
        }
    }

    /** Opens an AMQP connection, and returns its first channel. */
    public Channel connect() {
        return connect(endpoint.vhost());
    }

    public Channel connect(String vhost) {
        Connection connection = open(endpoint, link -> new Connection(this, link));
        Handshake.perform(connection, endpoint.withVhost(vhost));
        return connection.openChannel();
    }

    <C extends Client> C open(Endpoint address, Function<Link, C> protocol) {
        C client = protocol.apply(Link.open(address, patience, selector));
        client.link.attach(client);
        connections.add(client);
        return client;
    }

    Endpoint endpoint() {
        return endpoint;
    }

    public void runUntil(BooleanSupplier done) {
        runUntil(done, now -> false);
    }

    public void runUntil(BooleanSupplier done, Turn turn) {
        readClock();
        noteProgress();
        while (true) {
            boolean busy = turn.take(nowNanos);
            for (int i = 0; i < connections.size(); i++) {
                busy |= connections.get(i).link.flush();
            }
            if (done.getAsBoolean()) {
                return;
            }
            select(busy);
            readClock();
            if (nowNanos - tickedAtNanos >= TICK_MILLIS * 1_000_000L) {
                tick();
            }
        }
    }

    /** The time at which the bytes now being handled were read. */
    public long nowNanos() {
        return nowNanos;
    }

    public void noteProgress() {
        progressedAtNanos = nowNanos;
    }

    /** Starts a turn soon. Any thread may call this. */
    public void wakeUp() {
        selector.wakeup();
    }

    private void select(boolean busy) {
        if (Thread.interrupted()) {
            throw new RunFailure("interrupted");
        }
        try {
            if (busy) {
                selector.selectNow(reader);
            } else {
                selector.select(reader, TICK_MILLIS);
            }
        } catch (IOException e) {
            throw new RunFailure("cannot wait for the broker", e);
        }
    }

    private void read(SelectionKey key) {
        if (key.isReadable()) {
            Client connection = (Client) key.attachment();
            connection.link.read(readBuffer, connection.input());
            readClock();
            connection.handleFrames();
        }
    }

    private void readClock() {
        nowNanos = System.nanoTime();
    }

    private void tick() {
        tickedAtNanos = nowNanos;
        connections.forEach(connection -> connection.keepAlive(nowNanos));
        if (nowNanos - progressedAtNanos > patience.toNanos()) {
            String cause = connections.stream()
                    .map(connection -> connection.blockedBy)
                    .filter(Objects::nonNull)
                    .findAny()
                    .map(reason -> ": it has blocked publishers (" + reason + ")")
                    .orElse("");
            throw new RunFailure.Stall("the broker made no progress for " + patience.toSeconds() + " s" + cause);
        }
    }

    /** Ends every connection in good order, handling whatever the broker still sends. */
    public void disconnect() {
        connections.forEach(Client::requestClose);
        runUntil(() -> connections.stream().noneMatch(Client::awaitsReply));
    }

    public void disconnect(Client connection) {
        connection.requestClose();
        connection.awaitAnswers();
        connections.remove(connection);
    }

    /** Drops every connection that is still open. */
    @Override
    public void close() {
        connections.forEach(connection -> connection.link.close());
        try {
            selector.close();
        } catch (IOException e) {
            throw new RunFailure("cannot close a selector", e);
        }
    }
}
