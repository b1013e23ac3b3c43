package quarry.broker;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import quarry.topology.User;

/** One client's connection to a vhost, whatever its protocol. All of it is for the loop that opened it. */
public final class Session {
    /** The protocol's side. */
    public interface Listener {
        /** Whether the socket takes more. After a no, the protocol calls {@link Session#writable} when it does. */
        boolean isWritable();

        void mayPublishAgain();

        /** An alarm is why this client may not publish. */
        void blocked(String reason);

        void unblocked();
    }

    final long id;
    final VhostVerticle verticle;
    final Loop loop;
    final User user;
    final PublishCredit credit;

    private final Listener listener;
    private final Sessions sessions;
    private final Declarations declarations;
    private final Set<Channel> channels = new LinkedHashSet<>();
    private final List<Runnable> gathering = new ArrayList<>();
    private final Set<Subscription> waitingForSocket = new LinkedHashSet<>();

    Session(VhostVerticle verticle, User user, Listener listener) {
        this.verticle = verticle;
        this.loop = verticle.loop();
        this.user = user;
        this.listener = listener;
        this.sessions = verticle.node().sessionsOf(loop);
        this.id = sessions.nextId();
        this.credit = new PublishCredit(sessions, verticle.node().alarms, listener);
        this.declarations = new Declarations(verticle, id);
        loop.counters.add(Metric.CONNECTIONS, 1);
        loop.counters.add(Metric.CONNECTIONS_OPENED, 1);
    }

    public Declarations declarations() {
        return declarations;
    }

    /** The time at which a message that arrives now was received. */
    public long nowMillis() {
        return loop.nowMillis();
    }

    /** What a protocol charges a large message to while it arrives. */
    public UnfinishedBytes unfinishedBytes() {
        return verticle.node().unfinishedBytes;
    }

    public Channel openChannel(Channel.Listener channelListener) {
        Channel channel = new Channel(this, channelListener);
        channels.add(channel);
        loop.counters.add(Metric.CHANNELS, 1);
        return channel;
    }

    /** Ask before each publish. After a no, read nothing more until {@link Listener#mayPublishAgain}. */
    public boolean mayPublish() {
        return credit.mayPublish();
    }

    /**
     * Sends the publishes and settlements gathered so far to their queues. Call it at the end of each socket read, and
     * before any other request, so that the request sees their effect.
     */
    public void flush() {
        for (int i = 0; i < gathering.size(); i++) {
            gathering.get(i).run();
        }
        gathering.clear();
    }

    public void writable() {
        List<Subscription> waiting = List.copyOf(waitingForSocket);
        waitingForSocket.clear();
        waiting.forEach(Subscription::returnCredit);
    }

    /** Requeues what is unacknowledged, and completes when the session's exclusive queues are gone. */
    public Future<Void> close() {
        List.copyOf(channels).forEach(Channel::close);
        credit.close();
        loop.counters.add(Metric.CONNECTIONS, -1);
        return declarations.close();
    }

    long nextId() {
        return sessions.nextId();
    }

    void atNextFlush(Runnable send) {
        gathering.add(send);
    }

    /** Whether the socket takes more. If not, the subscription returns its credit when it does. */
    boolean isWritableFor(Subscription subscription) {
        if (listener.isWritable()) {
            return true;
        }
        waitingForSocket.add(subscription);
        return false;
    }

    void forget(Subscription subscription) {
        waitingForSocket.remove(subscription);
    }

    void forget(Channel channel) {
        channels.remove(channel);
        loop.counters.add(Metric.CHANNELS, -1);
    }
}
