package quarry.broker;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.broker.memory.Capacity;
import quarry.broker.memory.ClientMemory;
import quarry.broker.report.ClientInfo;
import quarry.broker.report.ConnectionReport;
import quarry.broker.report.Metric;
import quarry.broker.report.Trace;
import quarry.message.BrokerException;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.topology.Accounts;
import quarry.topology.Exchange;
import quarry.topology.RetainedMessages;
import quarry.topology.User;
import quarry.topology.Will;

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

        /** The broker has closed the session, and the protocol tells the client why. */
        void evicted(BrokerException reason);

        default ConnectionReport.Traffic traffic() {
            return ConnectionReport.Traffic.NONE;
        }
    }

    final Shard shard;
    final Loop loop;
    final ConnectionReport.Identity identity;
    final PublishCredit credit;
    final Meters.OfProtocol protocol;
    final Sessions sessions;
    final Capacity.Account account;

    private final Node node;
    private final @Nullable ClientInfo client;
    private final Listener listener;
    private final Declarations declarations;
    private final long openedAtMillis;
    private final Set<Channel> channels = new LinkedHashSet<>();
    private final List<Runnable> gathering = new ArrayList<>();
    private final Set<Subscription> waitingForSocket = new LinkedHashSet<>();
    private Access access;
    private @Nullable ClientIdentity named;
    private @Nullable Future<Void> closing;

    /** Without a client, it is an errand for the HTTP API, which is neither listed nor limited as a connection. */
    Session(Shard shard, User loggedIn, @Nullable ClientInfo client, Listener listener) {
        String user = loggedIn.name();
        this.shard = shard;
        this.loop = shard.loop;
        this.node = shard.node;
        this.client = client;
        this.listener = listener;
        this.access = new Access(node.schema().accounts(), shard.vhost(), loggedIn, null);
        this.sessions = node.sessionsOf(loop);
        this.identity = new ConnectionReport.Identity(
                client == null ? "HTTP API" : client.name(),
                client == null ? new ClientInfo.Address("", 0) : client.peer(),
                node.name,
                shard.vhost(),
                user,
                sessions.nextId());
        this.account = node.capacity.new Account();
        this.credit = new PublishCredit(node, sessions, listener);
        this.protocol = node.metersOf(loop).protocolOf(client);
        this.declarations = new Declarations(this);
        this.openedAtMillis = loop.nowMillis();
        if (client != null) {
            admit("connection", memoryBytesOf(client), () -> node.census.admitConnection(shard.vhost(), user));
            node.events.announce("user.authentication.success", "name", user, "connection_name", identity.name());
            count(Metric.CONNECTIONS, 1, Metric.CONNECTIONS_OPENED);
            announce("connection.created", "name", identity.name());
        }
        shard.sessions.add(this);
    }

    private static int memoryBytesOf(ClientInfo client) {
        return Capacity.CONNECTION_BYTES
                + client.properties().sizeBytes()
                + (client.tls() == null ? 0 : Capacity.TLS_BYTES);
    }

    /** Throws a {@code BrokerException}, and counts nothing, if memory or a limit forbids one more. */
    private void admit(String kind, int memoryBytes, Runnable countAgainstLimits) {
        account.take(kind, memoryBytes);
        try {
            countAgainstLimits.run();
        } catch (BrokerException refusal) {
            account.giveBack(memoryBytes);
            throw refusal;
        }
    }

    public Declarations declarations() {
        return declarations;
    }

    /** Gives what a live trace has caught on all nodes. Throws unless the user could read all of the firehose. */
    public Future<List<Trace.Catch>> trace(Trace trace) {
        access.checkMayTrace(shard.directory.exchange(ShortString.of(Exchange.TRACE)));
        Survey survey = new Survey(Survey.Subject.TRACE, identity.vhost(), null, null, null, trace);
        return loop.resume(node.arrangement.survey(survey)).map(Survey.Findings::catches);
    }

    /** Gives the session a client id, which topic permissions then go by. It has yet to be claimed. */
    public ClientIdentity identifyAs(String clientId) {
        access = new Access(node.schema().accounts(), identity.vhost(), access.user(), clientId);
        named = new ClientIdentity(this, clientId);
        return named;
    }

    /**
     * For a message that is kept before it is routed: what the plugins make of it, or null if one of them refuses it or
     * fails, which is logged. Throws a {@code BrokerException} if the user may not publish that.
     */
    public @Nullable Message admit(Message sent) {
        Interception interception = Interception.of(this);
        Message message;
        try {
            message = interception == null ? sent : interception.apply(sent);
        } catch (BrokerException pluginFailure) {
            return null;
        }
        message.checkExpiration();
        access.checkPublishing(message, shard.directory);
        return message;
    }

    /** In whose name a will is published. */
    public Will.Author author() {
        return new Will.Author(identity.user(), access.user().isStored(), identity.name());
    }

    /** Completes when these admitted messages are synced, and are what every node has retained for their keys. */
    public Future<Void> retain(List<Message> admitted) {
        return shard.retain(admitted, identity.user()).mapEmpty();
    }

    /** A client may see those for which it has made a binding. */
    public RetainedMessages retained() {
        return shard.directory.retained();
    }

    /** The time at which a message that arrives now was received. */
    public long nowMillis() {
        return loop.nowMillis();
    }

    /** For what a protocol holds until its client goes on. {@code onRevoked} runs on the session's loop. */
    public ClientMemory.Reservation reserveMemory(Consumer<BrokerException> onRevoked) {
        return node.clientMemory.reserve(loop::execute, onRevoked);
    }

    /** Throws a {@code BrokerException} if the user or the node has too many. */
    public Channel openChannel(int number, Channel.Listener channelListener) {
        if (isConnection()) {
            admit("channel", Capacity.CHANNEL_BYTES, () -> node.census.admitChannel(identity.user()));
            count(Metric.CHANNELS, 1, Metric.CHANNELS_OPENED);
            announce("channel.created", "name", identity.name() + " (" + number + ")");
        }
        Channel channel = new Channel(this, number, channelListener);
        channels.add(channel);
        return channel;
    }

    /** Ask before each publish. After a no, read nothing more until {@link Listener#mayPublishAgain}. */
    public boolean mayPublish() {
        return credit.mayPublish(0);
    }

    /** Ask after {@link #mayPublish}, as soon as the message's size is known. A no means the same. */
    public boolean hasRoomFor(long sizeBytes) {
        return sizeBytes <= PublishCredit.SMALL_BYTES || credit.mayPublish(sizeBytes);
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
        credit.endOfRead();
    }

    public void writable() {
        List<Subscription> waiting = List.copyOf(waitingForSocket);
        waitingForSocket.clear();
        waiting.forEach(Subscription::returnCredit);
    }

    /** Requeues what is unacknowledged, and completes when the session's exclusive queues are gone. */
    public Future<Void> close() {
        if (closing == null) {
            List.copyOf(channels).forEach(Channel::close);
            credit.close();
            shard.sessions.remove(this);
            if (client != null) {
                account.giveBack(memoryBytesOf(client));
                node.census.releaseConnection(identity.vhost(), identity.user());
                count(Metric.CONNECTIONS, -1, Metric.CONNECTIONS_CLOSED);
                announce("connection.closed", "name", identity.name());
            }
            closing = named == null
                    ? declarations.close()
                    : Future.all(named.release(), declarations.close()).mapEmpty();
        }
        return closing;
    }

    void evict(BrokerException reason) {
        listener.evicted(reason);
        close();
    }

    Access access() {
        return access;
    }

    /** Users or permissions have changed. */
    void reviewAccess() {
        Accounts accounts = node.schema().accounts();
        try {
            access = new Access(accounts, identity.vhost(), access.user(), named == null ? null : named.id);
            List.copyOf(channels).forEach(channel -> channel.receiver().reviewAccess());
        } catch (BrokerException refusal) {
            String deleted = "user '" + identity.user() + "' is deleted";
            evict(new BrokerException(
                    ReplyCode.CONNECTION_FORCED,
                    accounts.findUser(identity.user()) == null ? deleted : refusal.reason()));
        }
    }

    boolean isConnection() {
        return client != null;
    }

    Collection<Channel> channels() {
        return channels;
    }

    ConnectionReport report() {
        return new ConnectionReport(
                identity,
                Objects.requireNonNull(client),
                openedAtMillis,
                credit.state(),
                channels.size(),
                listener.traffic());
    }

    private void count(Metric level, int change, Metric churn) {
        shard.counters.add(level, change);
        shard.counters.add(churn, 1);
    }

    void announce(String event, Object... details) {
        if (node.events.areWanted()) {
            Object[] common = {"vhost", identity.vhost(), "user", identity.user(), "connection", identity.name()};
            node.events.announce(
                    event, Stream.of(details, common).flatMap(Arrays::stream).toArray());
        }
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
        if (isConnection()) {
            node.census.releaseChannel(identity.user());
            account.giveBack(Capacity.CHANNEL_BYTES);
            count(Metric.CHANNELS, -1, Metric.CHANNELS_CLOSED);
            announce("channel.closed", "name", identity.name() + " (" + channel.number + ")");
        }
    }
}
