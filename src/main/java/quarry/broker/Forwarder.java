package quarry.broker;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Timer;
import quarry.broker.report.Metric;
import quarry.message.BrokerException;
import quarry.message.Delay;
import quarry.message.LogText;
import quarry.message.Message;
import quarry.message.RoutingKeys;
import quarry.message.ShortString;
import quarry.queue.DeadLetters;
import quarry.queue.Departure;
import quarry.queue.Publication;
import quarry.queue.QueueSettings.DeadLettering;
import quarry.queue.QueueType;
import quarry.topology.DeclaredQueue;
import quarry.topology.Exchange;

/** Routes what leaves one queue, dead letters and due messages, and tells the queue when every target has them safe. */
final class Forwarder {
    private static final Logger LOG = Logger.getLogger(Forwarder.class);
    private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LOG_INTERVAL_MILLIS = TimeUnit.MINUTES.toMillis(1);

    private record Leaving(long position, Message message, Departure reason) {}

    /** Messages that the queue hears of together. */
    private final class Shipment implements Sender {
        final LongList positions = new LongArrayList();
        final Map<DeclaredQueue<QueueHandle>, Publication> byTarget = new HashMap<>(4);
        long memoryBytes;
        int unanswered;

        void add(Message message, DeclaredQueue<QueueHandle> target, Leaving source) {
            Publication publication = byTarget.computeIfAbsent(
                    target,
                    unused -> new Publication(
                            source.reason == Departure.DUE
                                    ? Publication.Origin.DELAY
                                    : Publication.Origin.DEAD_LETTER));
            publication.add(message);
            if (source.message.isRepeated()
                    || source.message.receivedAtMillis() <= queue.tenure().store.lastCrashMillis()
                    || queue.core().wasLeavingBeforeRestart(source.position)) {
                publication.markRepeated();
            }
        }

        void send() {
            unanswered = byTarget.size() + 1;
            byTarget.forEach((target, publication) -> target.handle().publish(loop, publication, this));
            loop.later(this::credited);
        }

        @Override
        public long id() {
            return -queue.declared().identity().id();
        }

        /** The queue's window opens as it settles, so it is told only when there is credit too. */
        @Override
        public void safe() {}

        @Override
        public void credited() {
            if (--unanswered == 0) {
                queue.run(() -> queue.core().forwarded(positions, memoryBytes));
            }
        }
    }

    private final Shard shard;
    private final Loop loop;
    private final QueueHost queue;
    private final DeadLetters deadLetters;
    private final Timer retry;
    private final List<Leaving> leaving = new ArrayList<>();

    /** What routes nowhere and must not be dropped, or waits for a plugin. The queue's window for forwarding bounds them. */
    private final List<Leaving> kept = new ArrayList<>();

    private long loggedAtMillis;

    Forwarder(Shard shard, QueueHost queue) {
        this.shard = shard;
        this.loop = shard.loop;
        this.queue = queue;
        this.deadLetters = new DeadLetters(queue.declared().definition().name());
        this.retry = new Timer(loop, () -> queue.run(this::retryKept));
    }

    void add(long position, Message message, Departure reason) {
        leaving.add(new Leaving(position, message, reason));
    }

    int keptCount() {
        return kept.size();
    }

    private void retryKept() {
        if (!queue.isHalted()) {
            leaving.addAll(0, kept);
            kept.clear();
        }
    }

    void flush() {
        if (leaving.isEmpty()) {
            return;
        }
        // With bindings that may be out of date, a message would be dropped as unroutable.
        if (!shard.node.arrangement.mayRoute()) {
            retry.runWithin(RETRY_NANOS);
            return;
        }
        Shipment shipment = new Shipment();
        for (Leaving next : leaving) {
            if (ship(next, shipment)) {
                shipment.positions.add(next.position);
                shipment.memoryBytes += next.message.memoryBytes();
            } else {
                kept.add(next);
            }
        }
        leaving.clear();
        shipment.send();
        if (!kept.isEmpty()) {
            retry.runWithin(RETRY_NANOS);
        }
    }

    /** Returns whether the queue is done with the message once the shipment is safe. */
    private boolean ship(Leaving next, Shipment shipment) {
        try {
            return next.reason == Departure.DUE ? shipDue(next, shipment) : shipDeadLetter(next, shipment);
        } catch (BrokerException pluginFailure) {
            return false;
        }
    }

    private boolean shipDue(Leaving due, Shipment shipment) {
        Message served = Delay.markServed(due.message);
        ShortString exchange = ShortString.of(queue.declared().definition().name());
        List<DeclaredQueue<QueueHandle>> targets = route(exchange, served, RoutingKeys.extra(served));
        Message visible = RoutingKeys.withoutBlindKeys(served);
        targets.forEach(target -> shipment.add(visible, target, due));
        if (targets.isEmpty()) {
            countUnroutable(exchange);
        }
        return true;
    }

    private void countUnroutable(ShortString name) {
        shard.counters.add(Metric.UNROUTABLE_DROPPED, 1);
        Exchange<QueueHandle> exchange = shard.directory.findExchange(name);
        if (exchange != null) {
            shard.countersOf(exchange).add(Metric.UNROUTABLE_DROPPED, 1);
        }
    }

    private boolean shipDeadLetter(Leaving dead, Shipment shipment) {
        DeadLettering rules = queue.core().settings().deadLettering();
        if (rules == null) {
            queue.dropped(dead.reason);
            return true;
        }
        Message letter = deadLetters.of(dead.message, dead.reason, rules, loop.nowMillis());
        List<ShortString> extraKeys = rules.routingKey() == null ? RoutingKeys.extra(letter) : List.of();
        List<String> loops = DeadLetters.loopsOf(letter);
        boolean shipped = false;
        boolean looped = false;
        for (DeclaredQueue<QueueHandle> target : route(rules.exchange(), letter, extraKeys)) {
            if (target.settings().type() != QueueType.DELAY
                    && loops.contains(target.definition().name())) {
                looped = true;
            } else {
                shipment.add(letter, target, dead);
                shipped = true;
            }
        }
        if (shipped) {
            queue.count(Metric.DEAD_LETTERED, 1);
            return true;
        }
        boolean keep = rules.keepsUnroutable(dead.reason);
        queue.count(Metric.DEAD_LETTERS_DROPPED, keep ? 0 : 1);
        warn(keep ? "keeps" : "drops", letter, looped ? "only back to a queue that they died in" : "to no queue");
        return !keep;
    }

    private List<DeclaredQueue<QueueHandle>> route(ShortString name, Message message, List<ShortString> extraKeys) {
        Exchange<QueueHandle> exchange = shard.directory.findExchange(name);
        return exchange == null ? List.of() : shard.routing.route(exchange, message, extraKeys);
    }

    private void warn(String verb, Message letter, String whereTo) {
        if (loop.nowMillis() - loggedAtMillis >= LOG_INTERVAL_MILLIS) {
            loggedAtMillis = loop.nowMillis();
            LOG.warn(LogText.of("%s %s dead letters: exchange '%s' routes the key '%s' %s"
                    .formatted(queue.declared(), verb, letter.exchange(), letter.routingKey(), whereTo)));
        }
    }
}
