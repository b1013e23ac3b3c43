package quarry.broker;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.List;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Timer;
import quarry.broker.report.ClientInfo;
import quarry.broker.report.ConnectionReport;
import quarry.broker.report.Metric;
import quarry.message.BrokerException;
import quarry.message.LogText;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.queue.Publication;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.DeclaredQueue;
import quarry.topology.Exchange;
import quarry.topology.NamedClient;
import quarry.topology.NamedClient.Attachment;
import quarry.topology.User;
import quarry.topology.Will;
import quarry.topology.Wills;

/**
 * Publishes the wills of named clients that have gone, and ends those that stay away. In a cluster the leader of the
 * definitions does it for all. A will is forgotten only once its queues have it safe, so a crash may repeat it but never
 * loses it. For the definitions' loop.
 */
final class Departures {
    private static final Logger LOG = Logger.getLogger(Departures.class);

    /** How soon a node looks again at what was not its business, or has failed. */
    private static final long RETRY_MILLIS = 250;

    /** A crowd that goes at once is dealt with in parts. */
    private static final int MAX_UNDER_WAY = 1024;

    private final Node node;
    private final Loop loop;
    private final Timer timer;
    private final LongSet sessionsUnderWay = new LongOpenHashSet(0);
    private volatile boolean running;

    Departures(Node node) {
        this.node = node;
        this.loop = node.definitions.loop;
        this.timer = new Timer(loop, this::review);
    }

    /** For any thread. */
    void start() {
        running = true;
        loop.execute(this::review);
    }

    /** For any thread. What falls due from now on is left to another node, or to the next start. */
    void stop() {
        running = false;
    }

    void reviewSoon() {
        timer.runWithin(0);
    }

    private void review() {
        if (running) {
            node.vhosts.select(null).forEach(vhost -> review(vhost.shardOn(loop)));
        }
    }

    private void review(Shard shard) {
        for (Wills.Entry entry : shard.clients().wills().pending()) {
            Attachment attachment = entry.attachment();
            Supplier<Future<Effect>> step = () -> attachment.isAbandoned()
                    ? release(shard, entry.clientId(), attachment.session())
                    : carryOut(shard, entry);
            if (!take(attachment, step)) {
                break;
            }
        }
        for (NamedClient client : shard.clients().away()) {
            Attachment attachment = client.attachment();
            Supplier<Future<Effect>> step = () -> attachment.isAbandoned()
                    ? release(shard, client.id(), attachment.session())
                    : change(new Change.ExpireClient(shard.vhost(), client.id(), attachment.session()));
            if (!take(attachment, step)) {
                break;
            }
        }
    }

    /** Returns whether it is worth looking at the next, which is due no earlier. */
    private boolean take(Attachment attachment, Supplier<Future<Effect>> step) {
        if (attachment.dueAtMillis() > loop.nowMillis()) {
            timer.runBy(attachment.dueAtMillis());
            return false;
        }
        if (!node.arrangement.isInCharge() || sessionsUnderWay.size() >= MAX_UNDER_WAY) {
            timer.runBy(loop.nowMillis() + RETRY_MILLIS);
            return false;
        }
        if (sessionsUnderWay.add(attachment.session())) {
            step.get().onComplete(outcome -> {
                sessionsUnderWay.remove(attachment.session());
                timer.runBy(loop.nowMillis() + (outcome.succeeded() ? 0 : RETRY_MILLIS));
            });
        }
        return true;
    }

    private Future<Effect> release(Shard shard, String id, long session) {
        NamedClient client = shard.clients().find(id);
        long expiryMillis = client != null && client.attachment().session() == session ? client.expiryMillis() : 0;
        return change(new Change.ReleaseClient(shard.vhost(), id, session, expiryMillis, false, loop.nowMillis()));
    }

    private Future<Effect> carryOut(Shard shard, Wills.Entry entry) {
        Message message = entry.will().message().receivedAt(loop.nowMillis());
        Change forget = new Change.ForgetWill(shard.vhost(), entry.attachment().session());
        try {
            checkStillAllowed(shard, entry);
        } catch (BrokerException refusal) {
            LOG.warn(LogText.of("The will of client '" + entry.clientId() + "' is dropped: " + refusal.getMessage()));
            return change(forget);
        }
        Future<Effect> retained = entry.will().retained()
                ? shard.retain(List.of(message), Node.INTERNAL_USER)
                : Future.succeededFuture(Effect.UNCHANGED);
        return retained.recover(refusal -> {
                    if (Question.isUnavailable(refusal)) {
                        return Future.failedFuture(refusal);
                    }
                    LOG.warn(LogText.of(
                            "The will of client '" + entry.clientId() + "' is not retained: " + refusal.getMessage()));
                    return Future.succeededFuture(Effect.UNCHANGED);
                })
                .compose(stored -> publish(shard, entry, message))
                .compose(safe -> change(forget));
    }

    private void checkStillAllowed(Shard shard, Wills.Entry entry) {
        Will.Author author = entry.will().author();
        if (author.stored()) {
            User user = node.schema().accounts().findUser(author.user());
            if (user == null) {
                throw new BrokerException(ReplyCode.ACCESS_REFUSED, "user '" + author.user() + "' is deleted");
            }
            new Access(node.schema().accounts(), shard.vhost(), user, entry.clientId())
                    .checkPublishing(entry.will().message(), shard.directory);
        }
    }

    private Future<Void> publish(Shard shard, Wills.Entry entry, Message message) {
        Exchange<QueueHandle> exchange = shard.directory.findExchange(message.exchange());
        if (exchange == null) {
            return Future.succeededFuture();
        }
        shard.counters.add(Metric.RECEIVED, 1);
        List<DeclaredQueue<QueueHandle>> queues = List.copyOf(shard.routing.route(exchange, message, List.of()));
        if (shard.isTracing()) {
            Will.Author author = entry.will().author();
            var connection = new ConnectionReport.Identity(
                    author.connection(),
                    new ClientInfo.Address("", 0),
                    node.name,
                    shard.vhost(),
                    author.user(),
                    entry.attachment().session());
            new Firehose(shard, connection, 0).published(message, queues);
        }
        return Future.all(queues.stream().map(queue -> send(queue, message)).toList())
                .mapEmpty();
    }

    private Future<Void> send(DeclaredQueue<QueueHandle> queue, Message message) {
        Promise<Void> safe = Promise.promise();
        Publication publication = new Publication(Publication.Origin.CLIENT);
        publication.add(message);
        queue.handle().publish(loop, publication, new Sender() {
            @Override
            public long id() {
                return 0;
            }

            @Override
            public void safe() {
                safe.complete();
            }

            @Override
            public void credited() {}
        });
        return safe.future();
    }

    private Future<Effect> change(Change change) {
        return node.arrangement.change(loop, change, Node.INTERNAL_USER);
    }
}
