package quarry.perf.load;

import java.util.ArrayList;
import java.util.List;
import quarry.perf.client.EventLoop;
import quarry.perf.client.MqttClient;
import quarry.perf.client.RunFailure;

/** Opens MQTT connections and leaves them idle. */
final class Idling implements Workload {
    /** Well within a broker's backlog of connections to accept. */
    private static final int AT_ONCE = 100;

    private final Scenario scenario;
    private final EventLoop loop;
    private final Topology topology;
    private int opened;

    Idling(Scenario scenario, EventLoop loop, Topology topology) {
        this.scenario = scenario;
        this.loop = loop;
        this.topology = topology;
    }

    @Override
    public String unit() {
        return "connections";
    }

    @Override
    public long completed() {
        return opened;
    }

    @Override
    public void run(Plan plan, Progress progress) {
        for (long left = plan.count(); left > 0; left -= AT_ONCE) {
            List<MqttClient> clients = new ArrayList<>();
            while (clients.size() < Math.min(left, AT_ONCE)) {
                clients.add(connect(topology.queue(opened++).name()));
            }
            clients.forEach(MqttClient::awaitAnswers);
            progress.update(loop.nowNanos(), this);
        }
    }

    private MqttClient connect(String id) {
        MqttClient client = MqttDialect.connect(scenario, loop, id, scenario.persistent);
        for (int i = 0; i < scenario.bindings; i++) {
            client.subscribe(id + "/" + i, 0, body -> {
                throw new RunFailure("foreign delivery: an idle connection got a message");
            });
        }
        return client;
    }
}
