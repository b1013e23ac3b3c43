package quarry.protocol;

import io.netty.channel.Channel;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.NetSocketInternal;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quarry.broker.Broker;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Loops;
import quarry.broker.memory.Lobby;
import quarry.net.ClientSocket;
import quarry.net.Port;
import quarry.net.Preamble;

/** One event loop's share of a port and its connections. */
final class Acceptor extends AbstractVerticle implements Loops.Resident {
    /** Room for all clients of a restarted broker to come back at once. */
    private static final int ACCEPT_BACKLOG = 4096;

    private final Broker broker;
    private final Protocol protocol;
    private final Port port;
    private final NetServerOptions options;
    private final Set<Conversation> connections = new HashSet<>();
    private @Nullable Loop loop;
    private @Nullable NetServer server;
    private boolean stopping;

    Acceptor(Broker broker, Protocol protocol, Port port, int numberToBind) {
        this.protocol = protocol;
        this.broker = broker;
        this.port = port;
        this.options = new NetServerOptions()
                .setHost(port.host())
                .setPort(numberToBind)
                .setAcceptBacklog(ACCEPT_BACKLOG)
                .setTcpNoDelay(true)
                // Finds the dead peers among clients that have turned heartbeats off.
                .setTcpKeepAlive(true);
    }

    @Override
    public void start(Promise<Void> started) {
        loop = broker.loops().current();
        server = vertx.createNetServer(options).connectHandler(this::arrive);
        server.listen().<Void>mapEmpty().onComplete(started);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void arrive(NetSocket accepted) {
        Channel channel = ((NetSocketInternal) accepted).channelHandlerContext().channel();
        Lobby.Seat seat = broker.lobby().enter(() -> channel.close());
        if (seat == null) {
            channel.close();
            return;
        }
        channel.closeFuture().addListener(closed -> seat.leave());
        Preamble.run(port, accepted, socket -> accept(socket, seat));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void accept(ClientSocket socket, Lobby.Seat seat) {
        if (stopping) {
            socket.channel().close();
            return;
        }
        Conversation connection = protocol.accept(loop(), socket);
        connections.add(connection);
        connection.loggedIn().onSuccess(done -> seat.loggedIn());
        connection.ended().onComplete(done -> connections.remove(connection));
    }

    @Override
    public Loop loop() {
        return Objects.requireNonNull(loop, "not deployed");
    }

    int port() {
        return server().actualPort();
    }

    private NetServer server() {
        return Objects.requireNonNull(server, "not deployed");
    }

    /** For any thread. */
    Future<Void> shutDown() {
        Promise<Void> done = Promise.promise();
        loop().execute(() -> {
            stopping = true;
            List<Conversation> open = List.copyOf(connections);
            open.forEach(Conversation::shutDown);
            Future.all(open.stream().map(Conversation::ended).toList())
                    .compose(ended -> server().close())
                    .onComplete(done);
        });
        return done.future();
    }
}
