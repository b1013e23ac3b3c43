package quarry.perf.load;

import quarry.perf.client.Channel;
import quarry.perf.client.EventLoop;
import quarry.perf.client.RunFailure;
import quarry.perf.load.Dialect.Subscriber;

/** Makes one connection or queue after another, and passes a single message through each before it is ended. */
abstract class Churn extends Traffic {
    private final DeliveryCheck arrivals;

    private Churn(Scenario scenario, EventLoop loop, Channel control, Topology topology) {
        super(scenario, loop, control, topology);
        arrivals = checkAtQueues(plannedNanos -> {});
        addReceivers(arrivals);
    }

    /** Runs {@code passMessage} between the making and the ending. */
    abstract void cycle(Runnable passMessage);

    @Override
    public void run(Plan plan, Progress progress) {
        for (long index = 0; plan.includes(index, System.nanoTime()); index++) {
            cycle(() -> super.run(Plan.ofCount(1, 0), progress));
        }
    }

    @Override
    public long completed() {
        return arrivals.delivered();
    }

    @Override
    boolean hasArrived() {
        return arrivals.delivered() == topology.lanes().get(0).published;
    }

    @Override
    void explain(RunFailure.Stall stall) {
        arrivals.requireComplete(String.valueOf(stall.getMessage()));
    }

    static final class OfConnections extends Churn {
        OfConnections(Scenario scenario, EventLoop loop, Channel control, Topology topology) {
            super(scenario, loop, control, topology);
            subscribe();
        }

        @Override
        public String unit() {
            return "connections";
        }

        @Override
        void cycle(Runnable passMessage) {
            Producer producer = addProducer();
            passMessage.run();
            loop.disconnect(producer.connection);
            producers.clear();
        }

        @Override
        public void finish() {
            requireNoSurplus();
        }
    }

    static final class OfQueues extends Churn {
        private final Declarations declarations;

        OfQueues(Scenario scenario, EventLoop loop, Channel control, Topology topology, Declarations declarations) {
            super(scenario, loop, control, topology);
            this.declarations = declarations;
            addProducer();
        }

        @Override
        public String unit() {
            return "queues";
        }

        @Override
        void cycle(Runnable passMessage) {
            topology.declare(control, declarations, 0);
            subscribe();
            receivers.forEach(Subscriber::awaitSubscription);
            passMessage.run();
            receivers.forEach(Subscriber::unsubscribe);
            declarations.deleteAll(control);
        }
    }
}
