package quarry.perf.load;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import quarry.perf.client.Channel;
import quarry.perf.client.EventLoop;
import quarry.perf.client.RunFailure;
import quarry.perf.load.Dialect.Subscriber;

/** Producers and consumers on one event loop. A subclass decides which of them take part, and when they are done. */
abstract class Traffic implements Workload {
    final Scenario scenario;
    final EventLoop loop;
    final Topology topology;
    final Bodies bodies;
    final List<Producer> producers = new ArrayList<>();
    final List<Subscriber> receivers = new ArrayList<>();

    final Channel control;
    private final Dialect dialect;

    Traffic(Scenario scenario, EventLoop loop, Channel control, Topology topology) {
        this.scenario = scenario;
        this.loop = loop;
        this.control = control;
        this.topology = topology;
        bodies = new Bodies(scenario.size, scenario.isTimed());
        dialect = Dialect.of(scenario, loop, topology, bodies);
    }

    /** How many more messages a producer may have on their way. */
    long allowance(int producer) {
        return Long.MAX_VALUE;
    }

    /** Whether everything that was published is where it should be. */
    abstract boolean hasArrived();

    /** Fails with what is missing, if anything is. */
    void explain(RunFailure.Stall stall) {}

    @Override
    public void run(Plan plan, Progress progress) {
        for (int index = 0; index < producers.size(); index++) {
            producers.get(index).follow(plan, index, producers.size());
        }
        try (Metronome metronome = new Metronome(plan, loop)) {
            loop.runUntil(this::isFinished, nowNanos -> {
                progress.update(nowNanos, this);
                boolean busy = takeTurn(nowNanos);
                return busy || metronome.isEarly(nowNanos);
            });
        } catch (RunFailure.Stall stall) {
            explain(stall);
            throw stall;
        }
    }

    private boolean takeTurn(long nowNanos) {
        boolean busy = false;
        for (int index = 0; index < producers.size(); index++) {
            busy |= producers.get(index).publish(nowNanos, allowance(index));
        }
        if (busy) {
            loop.noteProgress();
        }
        if (scenario.polling) {
            receivers.forEach(Subscriber::poll);
        }
        return busy;
    }

    private boolean isFinished() {
        for (int index = 0; index < producers.size(); index++) {
            if (!producers.get(index).isFinished(loop.nowNanos())) {
                return false;
            }
        }
        return hasArrived();
    }

    final long published() {
        return producers.stream().mapToLong(Producer::published).sum();
    }

    /** How many queues each message reaches. */
    final int copies() {
        return topology.lanes().get(0).queues.size();
    }

    final Producer addProducer() {
        Producer producer = dialect.producer(topology.lanesOf(producers.size()));
        producers.add(producer);
        return producer;
    }

    final void addReceivers(DeliveryCheck check) {
        for (int index = 0; index < scenario.consumers(); index++) {
            int queue = index % scenario.queues;
            receivers.add(dialect.subscriber(queue, check.new Reader(queue)));
        }
    }

    final void subscribe() {
        if (!scenario.polling) {
            receivers.forEach(receiver -> receiver.subscribe(scenario.prefetch));
        }
    }

    final DeliveryCheck checkAtQueues(LongConsumer plannedTimes) {
        return new DeliveryCheck(bodies, topology.lanes(), lane -> lane.queues, plannedTimes);
    }

    final void requireQueued(long expected) {
        long queued = 0;
        for (int queue = 0; queue < scenario.queues; queue++) {
            Channel channel = scenario.vhosts == 1 ? control : topology.connect(loop, queue);
            queued += Declarations.readyMessages(channel, topology.queue(queue).name());
        }
        if (queued != expected) {
            throw RunFailure.of("the queues hold %,d messages instead of %,d", queued, expected);
        }
    }

    /** A surplus message is either still queued, or reaches a consumer before its connection has closed. */
    final void requireNoSurplus() {
        receivers.forEach(Subscriber::acknowledge);
        if (scenario.declaresQueues()) {
            requireQueued(0);
        }
    }
}
