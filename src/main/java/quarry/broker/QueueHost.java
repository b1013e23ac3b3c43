package quarry.broker;

import io.vertx.core.Promise;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Timer;
import quarry.broker.report.Metric;
import quarry.broker.report.QueueReport;
import quarry.message.BrokerException;
import quarry.message.LogText;
import quarry.message.Message;
import quarry.meter.SteadyClock;
import quarry.queue.CommitNeed;
import quarry.queue.Departure;
import quarry.queue.Effects;
import quarry.queue.Outcome;
import quarry.queue.Publication;
import quarry.queue.QueueCore;
import quarry.queue.QueueStatus;
import quarry.queue.QueueType;
import quarry.queue.Settlement;
import quarry.queue.Subscriber;
import quarry.queue.TransactionPart;
import quarry.store.Batch;
import quarry.store.StoreException;
import quarry.store.StoreReader;
import quarry.topology.DeclaredQueue;

/** Runs one queue on its loop: gives it the time, advances it once per batch of commands, and carries out its effects. */
final class QueueHost implements Effects {
    private static final Logger LOG = Logger.getLogger(QueueHost.class);

    private final Tenure tenure;
    private final Shard shard;
    private final Loop loop;
    private final Committer committer;
    private final DeclaredQueue<QueueHandle> declared;
    private final QueueCore core;
    private final QueueGauges gauges;
    private final CreditGate creditGate;
    private final Linger linger = new Linger();
    private final Timer timer;
    private final Long2ObjectMap<DeliveryLink> links = new Long2ObjectOpenHashMap<>(0);
    private final List<DeliveryLink> linksToFlush = new ArrayList<>(0);
    final QueueDeletion deletion = new QueueDeletion(this);
    private @Nullable Forwarder forwarder;
    private long timerMillis = QueueCore.NEVER;
    private boolean advancePlanned;

    /** Until transactions from before the restart are applied, a message that one of them settled must not expire. */
    private boolean replaying;

    /** Commands wait here until the queue is recovered, or if it is new, until its definition has gone to the store. */
    private @Nullable List<Runnable> early = new ArrayList<>(0);

    private boolean halted;
    private boolean closed;

    /** Any thread may create it, and recover its core, before it is started. */
    QueueHost(Tenure tenure, Shard shard, DeclaredQueue<QueueHandle> declared) {
        this.tenure = tenure;
        this.shard = shard;
        this.loop = shard.loop;
        this.committer = tenure.committerOf(loop);
        this.declared = declared;
        this.core = new QueueCore(declared.identity(), declared.settings(), this, SteadyClock.millis(), tenure.epoch);
        if (tenure.scope.isReplicated()) {
            core.setReplicated();
        }
        core.setPaused(declared.isPaused());
        this.gauges = new QueueGauges(shard.counters, committer.budget);
        this.creditGate = new CreditGate(loop, committer, gauges, this::isConsumed);
        this.timer = new Timer(loop, () -> run(() -> timerMillis = QueueCore.NEVER));
    }

    void startNew() {
        countAsQueue(Metric.QUEUES_CREATED, 1);
        takeCommands();
    }

    void startReplay() {
        replaying = true;
        takeCommands();
    }

    void start() {
        run(() -> {
            replaying = false;
            if (core.isDoomed()) {
                deletion.start(Node.INTERNAL_USER);
            }
        });
    }

    private void takeCommands() {
        List<Runnable> waiting = Objects.requireNonNull(early);
        early = null;
        run(() -> {
            shard.queues.put(declared.identity().id(), this);
            countAsQueue(Metric.QUEUES, 1);
            committer.add(this);
        });
        waiting.forEach(this::receive);
    }

    /** Every command from outside comes through here. */
    void receive(Runnable command) {
        if (early != null) {
            early.add(command);
        } else if (!tenure.isFrozen()) {
            command.run();
        }
    }

    Node node() {
        return shard.node;
    }

    Tenure tenure() {
        return tenure;
    }

    void reconfigure() {
        core.configure(declared.settings());
        core.setPaused(declared.isPaused());
        // A policy that lets idle queues expire must not delete those that were idle before it.
        core.markUsed();
    }

    private boolean isConsumed() {
        return !links.isEmpty() && !declared.isPaused();
    }

    Counters counters() {
        return gauges.counters;
    }

    /** Counts for the queue and for its vhost. */
    void count(Metric metric, long amount) {
        gauges.add(metric, amount);
    }

    private void countAsQueue(Metric metric, int amount) {
        shard.counters.add(metric, declared.isListed() ? amount : 0);
    }

    void countSettled(Settlement settlement) {
        counters()
                .add(
                        Metric.ACKNOWLEDGED,
                        settlement.outcome() == Outcome.ACCEPTED
                                ? settlement.positions().size()
                                : 0);
    }

    QueueReport report() {
        gauges.update(core.status(), core.memoryBytes());
        return new QueueReport(
                declared.identity().id(),
                shard.node.name,
                gauges.status(),
                core.memoryBytes(),
                core.oldestMillis(),
                forwarder == null ? 0 : forwarder.keptCount(),
                core.singleActiveSubscriber(),
                counters().history(loop.nowMillis()));
    }

    Loop loop() {
        return loop;
    }

    DeclaredQueue<QueueHandle> declared() {
        return declared;
    }

    QueueCore core() {
        return core;
    }

    long epoch() {
        return core.epoch();
    }

    // Commands

    /** Runs a command, unless the queue is closed, and advances the queue later in this turn. */
    void run(Runnable command) {
        if (!closed) {
            core.setTime(loop.nowMillis());
            guarded(command);
            if (!advancePlanned) {
                advancePlanned = true;
                loop.later(() -> guarded(this::advance));
            }
        }
    }

    <T extends @Nullable Object> void answer(Promise<T> answer, Runnable question) {
        if (closed) {
            deletion.whenDone(() -> answer.fail(gone()));
            return;
        }
        run(() -> {
            try {
                question.run();
            } catch (BrokerException refusal) {
                answer.fail(refusal);
            }
        });
    }

    void apply(TransactionPart part, Batch alongside, boolean repeated, Promise<Void> answer) {
        Runnable refuse = () -> answer.tryFail(gone());
        deletion.whenDone(refuse);
        counters().add(Metric.RECEIVED, part.messages().size());
        if (!part.isByPosition()) {
            part.settlements().forEach(this::countSettled);
        }
        run(() -> core.apply(part, alongside, repeated, () -> {
            if (!closed) {
                deletion.forget(refuse);
                answer.complete();
            }
        }));
    }

    private BrokerException gone() {
        return shard.directory.notFound("queue", declared.definition().name());
    }

    /** After an error of our own, the queue's state may be anything, and must not be written over what is stored. */
    private void guarded(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            closed = true;
            committer.remove(this);
            tenure.store.fail(
                    e instanceof StoreException known ? known : new StoreException(declared + " failed: " + e, e));
        }
    }

    void publish(Loop from, Publication publication, Sender sender) {
        publication.arrive(System.nanoTime(), () -> {
            loop.send(from, sender::safe);
            creditGate.whenOpen(() -> loop.send(from, sender::credited));
        });
        linger.noteSender(sender.id());
        counters().add(Metric.RECEIVED, publication.size());
        if (closed) {
            deletion.whenDone(publication::answer);
        } else {
            run(() -> core.publish(publication));
        }
    }

    void subscribe(QueueHandle.Subscribing consumer, DeliveryLink link) {
        core.subscribe(new Subscriber(consumer.id(), consumer.options(), link));
        core.addCredit(consumer.id(), consumer.windowBytes() - Subscriber.WINDOW_BYTES);
        core.setSharedLimit(consumer.id(), consumer.sharesLimit());
        links.put(consumer.id(), link);
    }

    void unsubscribe(long id, QueueHandle.Parting parting) {
        if (parting == QueueHandle.Parting.CUT_OFF) {
            deletion.spareForAWhile();
        }
        core.unsubscribe(id);
        DeliveryLink link = links.remove(id);
        if (link != null) {
            link.flush();
        }
        deletion.startIfUnused();
    }

    /** The counts once the commands so far have had their effect. */
    QueueStatus currentStatus() {
        core.advance();
        flushEffects();
        return core.status();
    }

    // Each turn

    private void advance() {
        advancePlanned = false;
        if (closed) {
            return;
        }
        core.setTime(loop.nowMillis());
        if (!replaying) {
            core.advance();
            flushEffects();
            deletion.startIfUnused();
        }
        if (!closed) {
            gauges.update(core.status(), core.memoryBytes());
            creditGate.queueAdvanced();
            committer.consider(this, core.commitNeed());
            long wakeAtMillis = replaying ? QueueCore.NEVER : core.wakeAtMillis();
            if (wakeAtMillis < timerMillis) {
                timerMillis = wakeAtMillis;
                timer.runBy(wakeAtMillis);
            }
        }
    }

    void flushLater(DeliveryLink link) {
        linksToFlush.add(link);
    }

    private void flushEffects() {
        linksToFlush.forEach(DeliveryLink::flush);
        linksToFlush.clear();
        if (forwarder != null) {
            forwarder.flush();
        }
    }

    @Override
    public <T> void read(Function<StoreReader, T> query, Consumer<T> onResult) {
        tenure.store.read(reader -> {
            T result = query.apply(reader);
            loop.execute(() -> run(() -> onResult.accept(result)));
        });
    }

    @Override
    public int readAheadBytes() {
        return committer.budget.readAheadBytes();
    }

    @Override
    public int maxHeldByEach() {
        return committer.budget.maxHeldByEach();
    }

    @Override
    public boolean hasRoomToSend(Message large) {
        return shard.node.clientMemory.hasRoomFor(large.bytes());
    }

    @Override
    public void forward(long position, Message message, Departure reason) {
        if (forwarder == null) {
            forwarder = new Forwarder(shard, this);
        }
        forwarder.add(position, message, reason);
    }

    @Override
    public void dropped(Departure reason) {
        count(Metric.DISCARDED, 1);
    }

    @Override
    public void droppedDuplicate() {
        count(Metric.DUPLICATES_DROPPED, 1);
    }

    // For the committer

    long memoryBytes() {
        return gauges.memoryBytes();
    }

    boolean hasChanges() {
        return core.commitNeed() != CommitNeed.NONE;
    }

    /** {@link Long#MAX_VALUE} if nobody waits for a flush. */
    long nanosUntilFlush(long nowNanos, long commitNanos) {
        return switch (core.commitNeed()) {
            case NONE, EVENTUALLY -> Long.MAX_VALUE;
            case SOON -> isConsumed() ? linger.remainingNanos(core.unwritten(), nowNanos, commitNanos) : 0;
            case NOW -> 0;
        };
    }

    void flush(Batch batch, long keptBytes) {
        linger.noteFlush();
        guarded(() -> core.flush(batch, keptBytes));
        gauges.update(core.status(), core.memoryBytes());
    }

    void written() {
        run(core::written);
    }

    // The end

    /** For a shutdown. Consumers are about to be disconnected, and that must not delete the queue. */
    void halt() {
        halted = true;
        run(core::halt);
    }

    boolean isHalted() {
        return halted;
    }

    /** The messages that should leave for an exchange and would go with the queue instead. */
    long strandedCount() {
        return core.countNotYetForwarded() + (forwarder == null ? 0 : forwarder.keptCount());
    }

    /** Its tenure is over. Whoever waits for it will turn to the next. */
    void abandon() {
        links.clear();
        close();
        forget();
    }

    private void forget() {
        gauges.clear();
        if (shard.queues.remove(declared.identity().id(), this)) {
            countAsQueue(Metric.QUEUES, -1);
        }
    }

    void close() {
        closed = true;
        committer.remove(this);
        timer.cancel();
        links.values().forEach(DeliveryLink::queueDeleted);
        links.clear();
    }

    void erase() {
        close();
        Batch batch = new Batch();
        guarded(() -> {
            core.erase(batch);
            flushEffects();
        });
        deletion.done();
        long stranded = strandedCount();
        if (stranded > 0 && declared.settings().type() != QueueType.DELAY) {
            count(Metric.DEAD_LETTERS_DROPPED, stranded);
            LOG.warn(LogText.of(declared + " was deleted with " + stranded + " dead letters that had not left it yet"));
        }
        forget();
        countAsQueue(Metric.QUEUES_DELETED, 1);
        tenure.erase(declared.identity(), batch);
    }
}
