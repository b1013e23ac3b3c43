package quarry.broker;

import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;
import quarry.broker.QueueHandle.Signal;
import quarry.broker.memory.Capacity;
import quarry.broker.report.ConsumerReport;
import quarry.message.FieldTable;
import quarry.message.ShortString;
import quarry.queue.Outcome;
import quarry.queue.Subscriber;
import quarry.topology.DeclaredQueue;

/** One consumer, on its channel's side. */
final class Subscription implements Recipient {

    final ShortString tag;
    final DeclaredQueue<QueueHandle> queue;

    private final Session session;
    private final Receiver receiver;
    private final SharedPrefetch sharedPrefetch;
    private final Subscriber.Options options;
    private final FieldTable arguments;
    private final long id;
    private final int firstWindowBytes;
    private @Nullable DeliverySource source;
    private int leaderCount;
    private int windowBytes;
    private long owedCreditBytes;
    private int slots;
    private boolean ended;

    Subscription(
            Session session,
            Receiver receiver,
            Receiver.ConsumerRequest request,
            DeclaredQueue<QueueHandle> queue,
            Subscriber.Options options) {
        this.session = session;
        this.receiver = receiver;
        this.sharedPrefetch = receiver.sharedPrefetch;
        this.tag = request.tag();
        this.arguments = request.arguments();
        this.queue = queue;
        this.options = options;
        this.id = session.nextId();
        this.firstWindowBytes = session.sessions.windowBytes();
        this.windowBytes = firstWindowBytes;
    }

    int memoryBytes() {
        return Capacity.CONSUMER_BYTES + tag.length() + arguments.sizeBytes();
    }

    private boolean isAcknowledged() {
        return options.acknowledgement() == Subscriber.Acknowledgement.MANUAL;
    }

    void announce(String event) {
        session.announce(
                event,
                "queue",
                queue.name(),
                "consumer_tag",
                tag,
                "ack_required",
                isAcknowledged(),
                "prefetch_count",
                options.prefetch());
    }

    ConsumerReport report(int channel) {
        return new ConsumerReport(
                id,
                session.identity,
                channel,
                queue.name(),
                tag.toString(),
                options,
                arguments,
                true,
                source == null ? new ConsumerReport.Progress(0, 0, 0) : source.progress());
    }

    Future<Void> start() {
        return queue.handle()
                .subscribe(
                        session.loop,
                        new QueueHandle.Subscribing(
                                id, options, firstWindowBytes, isAcknowledged() && sharedPrefetch.isLimited()),
                        this);
    }

    /** Completes after the last delivery. */
    Future<Void> cancel() {
        return queue.handle()
                .unsubscribe(session.loop, id, QueueHandle.Parting.CANCELLED)
                .onComplete(done -> end());
    }

    @Override
    public void queueDeleted() {
        end();
        receiver.queueDeleted(this);
    }

    @Override
    public void startsAfresh() {
        leaderCount++;
        windowBytes = firstWindowBytes;
        owedCreditBytes = 0;
        sharedPrefetch.withdraw(this);
        slotsUnused(slots);
    }

    private void end() {
        ended = true;
        session.forget(this);
        sharedPrefetch.withdraw(this);
        slotsUnused(slots);
    }

    @Override
    public void receive(Deliveries deliveries) {
        DeliverySource from = isAcknowledged() ? sourceAt(deliveries.epoch) : null;
        if (receiver.isClosed()) {
            for (int i = 0; from != null && i < deliveries.size; i++) {
                from.settle(deliveries.positions[i], Outcome.UNSENT);
            }
            session.flush();
            return;
        }
        if (from != null) {
            int fromSlots = Math.min(slots, deliveries.size);
            slots -= fromSlots;
            sharedPrefetch.use(deliveries.size - fromSlots);
        }
        owedCreditBytes += receiver.deliver(this, from, deliveries);
        returnCredit();
    }

    private DeliverySource sourceAt(long epoch) {
        if (source == null || source.epoch != epoch) {
            source = new DeliverySource(session, queue, epoch, id);
        }
        return source;
    }

    /** Credit goes back half a window at a time, to spare the queue a command for each delivery. */
    void returnCredit() {
        if (owedCreditBytes >= windowBytes / 2 && !ended && session.isWritableFor(this)) {
            int nextWindowBytes = session.sessions.windowBytes();
            long bytes = owedCreditBytes + nextWindowBytes - windowBytes;
            windowBytes = nextWindowBytes;
            owedCreditBytes = 0;
            int forLeader = leaderCount;
            session.loop.nextTurn(() -> signal(Signal.CREDIT, forLeader == leaderCount ? bytes : 0));
        }
    }

    void sharedLimitSwitched() {
        if (isAcknowledged()) {
            slotsUnused(slots);
            signal(Signal.SHARED_LIMIT, sharedPrefetch.isLimited() ? 1 : 0);
        }
    }

    @Override
    public void slotsWanted(int wanted) {
        if (!ended) {
            sharedPrefetch.request(this, wanted);
            sharedPrefetch.grant();
        }
    }

    void grant(int granted) {
        slots += granted;
        signal(Signal.SLOTS, granted);
    }

    private void signal(Signal signal, long amount) {
        queue.handle().signal(session.loop, id, signal, amount);
    }

    @Override
    public void slotsUnused(int unused) {
        int returned = Math.min(unused, slots);
        slots -= returned;
        sharedPrefetch.use(-returned);
        sharedPrefetch.grant();
    }
}
