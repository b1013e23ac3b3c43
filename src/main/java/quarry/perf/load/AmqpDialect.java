package quarry.perf.load;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quarry.amqp.wire.Method;
import quarry.perf.client.Channel;
import quarry.perf.client.EventLoop;

/** AMQP 0-9-1, which can do all that a scenario may ask. */
final class AmqpDialect implements Dialect {
    private final Scenario scenario;
    private final EventLoop loop;
    private final Topology topology;
    private final Bodies bodies;
    private final Channels publishing = new Channels();
    private final Channels consuming = new Channels();

    AmqpDialect(Scenario scenario, EventLoop loop, Topology topology, Bodies bodies) {
        this.scenario = scenario;
        this.loop = loop;
        this.topology = topology;
        this.bodies = bodies;
    }

    @Override
    public Producer producer(List<Lane> lanes) {
        return producer(lanes, Feature.NONE);
    }

    /** The feature marks the messages, beside those of the scenario. */
    Producer producer(List<Lane> lanes, Feature extra) {
        Channel channel = publishing.open(lanes.get(0).queues.get(0));
        Function<Lane, Template> templateOf = lane -> {
            Envelope envelope = topology.envelope(lane);
            extra.mark(envelope, 0);
            return new PublishTemplate(
                    lane,
                    envelope,
                    bodies,
                    channel.number(),
                    channel.connection().maxPayloadBytes());
        };
        return new Producer(channel.connection(), receipts(channel), lanes, templateOf, scenario.resendEvery);
    }

    private Receipts receipts(Channel channel) {
        if (scenario.transactionSize > 0) {
            return new Receipts.Transactions(channel, scenario.transactionSize);
        }
        if (scenario.confirmWindow == 0) {
            return new Receipts.None();
        }
        Receipts.Confirms confirms = new Receipts.Confirms(scenario.confirmWindow);
        channel.onConfirm(confirms::confirm);
        channel.call(Method.CONFIRM_SELECT, out -> out.writeBit(false));
        return confirms;
    }

    @Override
    public Subscriber subscriber(int queue, DeliveryCheck.Reader check) {
        Channel channel = consuming.open(queue);
        String name = topology.queue(queue).name();
        Receiver receiver = new Receiver(channel, name, check, scenario, scenario.ackEvery);
        if (scenario.requeuing) {
            DeliveryCheck firsts = new DeliveryCheck(bodies, topology.lanes(), lane -> lane.queues, nanos -> {});
            Receiver firstTime = new Receiver(channel, name, firsts.new Reader(queue), scenario, 0);
            channel.onDelivery(new Requeuer(channel, firstTime, receiver));
        } else {
            channel.onDelivery(scenario.replying ? new Responder(channel, receiver) : receiver);
        }
        return receiver;
    }

    /** Opens a new connection whenever the last one has its share of channels. */
    private final class Channels {
        private @Nullable Channel last;

        Channel open(int queue) {
            last = last == null || last.number() == scenario.channels
                    ? topology.connect(loop, queue)
                    : last.connection().openChannel();
            return last;
        }
    }
}
