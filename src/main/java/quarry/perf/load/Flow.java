package quarry.perf.load;

import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import quarry.perf.client.Channel;
import quarry.perf.client.Connection;
import quarry.perf.client.EventLoop;
import quarry.perf.client.RunFailure;
import quarry.perf.load.Dialect.Subscriber;

/** Publishes and consumes at once, with a bound on the messages in between. */
final class Flow extends Traffic {
    private static final Feature FAR_FUTURE =
            new Feature.Delay(Duration.ofDays(1).toMillis());

    /** Where a message's journey ends: at its consumers or, if they answer, back at its producer. */
    private final DeliveryCheck arrivals;

    private final int copies;

    Flow(Scenario scenario, EventLoop loop, Channel control, Topology topology, Latencies latencies) {
        super(scenario, loop, control, topology);
        copies = copies();
        LongConsumer timer = plannedNanos -> latencies.record(plannedNanos, loop.nowNanos());
        arrivals = scenario.replying
                ? new DeliveryCheck(bodies, topology.lanes(), lane -> List.of(lane.producer), timer)
                : checkAtQueues(timer);
        addReceivers(scenario.replying ? checkAtQueues(plannedNanos -> {}) : arrivals);
        if (scenario.backlog == 0) {
            subscribe();
            receivers.forEach(Subscriber::awaitSubscription);
        }
        for (int producer = 0; producer < scenario.producers; producer++) {
            Producer added = addProducer();
            if (scenario.replying && added.connection instanceof Connection connection) {
                receiveReplies(connection.channel(1), producer);
            }
        }
        if (scenario.pending > 0) {
            publishPending();
        }
        if (scenario.backlog > 0) {
            publishAhead(producers.get(0), scenario.backlog);
            subscribe();
        }
    }

    private void receiveReplies(Channel channel, int producer) {
        Receiver replies = new Receiver(channel, Feature.ReplyTo.QUEUE, arrivals.new Reader(producer), scenario, 0);
        channel.onDelivery(replies);
        replies.subscribe(0);
        replies.awaitSubscription();
    }

    /** The check does not know this lane, so it fails if one of these is delivered. */
    private void publishPending() {
        Lane lane = new Lane(topology.lanes().size(), 0, topology.lanes().get(0).queues);
        publishAhead(
                new AmqpDialect(scenario, loop, topology, bodies).producer(List.of(lane), FAR_FUTURE),
                scenario.pending);
    }

    private void publishAhead(Producer producer, long count) {
        producer.follow(Plan.ofCount(count, 0), 0, 1);
        loop.runUntil(
                () -> producer.isFinished(loop.nowNanos()), nowNanos -> producer.publish(nowNanos, Long.MAX_VALUE));
    }

    @Override
    public String unit() {
        return scenario.replying ? "replies" : "deliveries";
    }

    @Override
    public long completed() {
        return arrivals.delivered();
    }

    @Override
    long allowance(int producer) {
        long delivered = arrivals.deliveredFrom(producer);
        long inFlight = producers.get(producer).published() - (copies == 1 ? delivered : delivered / copies);
        return scenario.backlog + scenario.inFlightPerProducer() - inFlight;
    }

    @Override
    boolean hasArrived() {
        return arrivals.delivered() == published() * copies;
    }

    @Override
    void explain(RunFailure.Stall stall) {
        arrivals.requireComplete(String.valueOf(stall.getMessage()));
    }

    @Override
    public void finish() {
        arrivals.requireComplete("the run is over");
        requireNoSurplus();
    }
}
