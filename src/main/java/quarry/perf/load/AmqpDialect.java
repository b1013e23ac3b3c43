package quarry.perf.load;

import java.util.List;
import quarry.amqp.wire.Method;
import quarry.perf.client.Connection;
import quarry.perf.client.EventLoop;

/** AMQP 0-9-1, which can do all that a scenario may ask. */
record AmqpDialect(Scenario scenario, EventLoop loop, Topology topology, Bodies bodies) implements Dialect {
    @Override
    public Producer producer(List<Lane> lanes) {
        return producer(lanes, Feature.NONE);
    }

    /** The feature marks the messages, beside those of the scenario. */
    Producer producer(List<Lane> lanes, Feature extra) {
        Connection connection = loop.connect();
        List<Template> templates = lanes.stream()
                .<Template>map(lane -> {
                    Envelope envelope = topology.envelope(lane);
                    extra.mark(envelope, 0);
                    return new PublishTemplate(lane, envelope, bodies, connection.maxPayloadBytes());
                })
                .toList();
        return new Producer(connection, receipts(connection), templates, scenario.resendEvery);
    }

    private Receipts receipts(Connection connection) {
        if (scenario.transactionSize > 0) {
            return new Receipts.Transactions(connection, scenario.transactionSize);
        }
        if (scenario.confirmWindow == 0) {
            return new Receipts.None();
        }
        Receipts.Confirms confirms = new Receipts.Confirms(scenario.confirmWindow);
        connection.onConfirm(confirms::confirm);
        connection.call(Method.CONFIRM_SELECT, out -> out.writeBit(false));
        return confirms;
    }

    @Override
    public Subscriber subscriber(int queue, DeliveryCheck.Reader check) {
        Connection connection = loop.connect();
        Receiver receiver = new Receiver(connection, topology.queue(queue).name(), check, scenario.ackEvery);
        connection.onDelivery(scenario.replying ? new Responder(connection, receiver) : receiver);
        return receiver;
    }
}
