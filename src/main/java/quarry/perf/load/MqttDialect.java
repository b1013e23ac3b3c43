package quarry.perf.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import quarry.perf.client.EventLoop;
import quarry.perf.client.MqttClient;

/**
 * MQTT 5. A queue is a subscriber, with a topic of its own unless they all fan out. A confirm window makes it QoS 1, and
 * persistence gives the subscribers persistent sessions.
 */
record MqttDialect(Scenario scenario, EventLoop loop, Topology topology, Bodies bodies) implements Dialect {
    private static final int DEFAULT_PORT = 1883;

    static MqttClient connect(Scenario scenario, EventLoop loop, String id, boolean persistent) {
        return MqttClient.connect(
                loop, scenario.port == 0 ? DEFAULT_PORT : scenario.port, id, persistent, scenario.prefetch);
    }

    private int qos() {
        return scenario.confirmWindow == 0 ? 0 : 1;
    }

    private String topicOf(int queue) {
        return topology.queue(scenario.routing == Routing.FANOUT ? 0 : queue).name() + "/data";
    }

    @Override
    public Producer producer(List<Lane> lanes) {
        MqttClient client =
                connect(scenario, loop, topology.queue(lanes.get(0).id).name() + "-sender", false);
        client.awaitAnswers();
        Receipts receipts = Receipts.numbered(scenario.confirmWindow, client::onConfirm);
        return new Producer(client, receipts, lanes, lane -> template(client, lane), 0);
    }

    private Template template(MqttClient client, Lane lane) {
        byte[] topic = topicOf(lane.queues.get(0)).getBytes(UTF_8);
        return (out, sequence, plannedNanos) -> {
            int body = client.publish(topic, qos(), bodies.size());
            bodies.writeWhole(out.array(), body, Bodies.id(lane.id, sequence), plannedNanos);
        };
    }

    @Override
    public Subscriber subscriber(int queue, DeliveryCheck.Reader check) {
        MqttClient client = connect(scenario, loop, topology.queue(queue).name(), scenario.persistent);
        client.awaitAnswers();
        return new Subscriber() {
            @Override
            public void subscribe(int prefetch) {
                client.subscribe(topicOf(queue), qos(), body -> {
                    check.begin(body.remaining());
                    check.read(body);
                });
            }

            @Override
            public void awaitSubscription() {
                client.awaitAnswers();
            }

            @Override
            public void acknowledge() {}
        };
    }
}
