package quarry.perf.load;

import java.util.List;
import quarry.perf.client.Channel;
import quarry.perf.client.EventLoop;
import quarry.perf.client.RunFailure;

/** Consumes a backlog, and checks it against what a {@link Fill} with the same options published. */
final class Drain extends Traffic {
    private final DeliveryCheck arrivals;

    Drain(Scenario scenario, EventLoop loop, Channel control, Topology topology) {
        super(scenario, loop, control, topology);
        for (int producer = 0; producer < scenario.producers; producer++) {
            long published = share(scenario.count, producer, scenario.producers);
            List<Lane> lanes = topology.lanesOf(producer);
            for (int index = 0; index < lanes.size(); index++) {
                lanes.get(index).published = share(published, index, lanes.size());
            }
        }
        arrivals = checkAtQueues(plannedNanos -> {});
        addReceivers(arrivals);
    }

    /** What one of several gets when a total is dealt out in turn. */
    private static long share(long total, int index, int among) {
        return total / among + (index < total % among ? 1 : 0);
    }

    @Override
    public String unit() {
        return "deliveries";
    }

    @Override
    public long completed() {
        return arrivals.delivered();
    }

    @Override
    public void run(Plan plan, Progress progress) {
        subscribe();
        super.run(plan, progress);
    }

    @Override
    boolean hasArrived() {
        return arrivals.delivered() == scenario.count * copies();
    }

    @Override
    void explain(RunFailure.Stall stall) {
        arrivals.requireComplete(String.valueOf(stall.getMessage()));
    }

    @Override
    public void finish() {
        requireNoSurplus();
    }
}
