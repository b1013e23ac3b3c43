package quarry.perf.load;

import quarry.perf.client.Channel;
import quarry.perf.client.EventLoop;

/** Publishes a backlog, and leaves it on the broker for a {@link Drain}. */
final class Fill extends Traffic {
    private final Declarations declarations;

    Fill(Scenario scenario, EventLoop loop, Channel control, Topology topology, Declarations declarations) {
        super(scenario, loop, control, topology);
        this.declarations = declarations;
        for (int producer = 0; producer < scenario.producers; producer++) {
            addProducer();
        }
    }

    @Override
    public String unit() {
        return "publishes";
    }

    @Override
    public long completed() {
        return published();
    }

    @Override
    boolean hasArrived() {
        return true;
    }

    @Override
    public void finish() {
        boolean hasReceipts = scenario.confirmWindow > 0 || scenario.transactionSize > 0;
        boolean isQueuedAtOnce = scenario.ttlMillis == 0 && scenario.delayMillis == 0;
        if (hasReceipts && isQueuedAtOnce) {
            requireQueued(published() * copies());
        }
        declarations.keepAll();
    }
}
