package quarry.perf.load;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.perf.client.Channel;
import quarry.perf.client.EventLoop;

/** The exchange, queues and lanes that a scenario calls for. */
final class Topology {
    private final Scenario scenario;
    private final List<Feature> features;
    private final String prefix;
    private final FieldTable queueArguments;
    private final List<Feature.Queue> entrances;
    private final List<Lane> lanes = new ArrayList<>();
    private final int variants;

    Topology(Scenario scenario) {
        this.scenario = scenario;
        features = Feature.of(scenario);
        // A backlog must be found again. Anything else must not meet another run.
        String run = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        prefix = "perf-" + (scenario.usesBacklog() ? "quarry-backlog" : run);
        queueArguments = queueArguments(scenario);
        entrances = IntStream.range(0, scenario.queues).mapToObj(this::entrance).toList();
        variants = features.stream().mapToInt(Feature::variants).reduce(1, Math::max);
        for (int producer = 0; producer < scenario.producers; producer++) {
            for (List<Integer> queues : scenario.routing.routes(producer, scenario)) {
                for (int variant = 0; variant < variants; variant++) {
                    lanes.add(new Lane(lanes.size(), producer, queues));
                }
            }
        }
    }

    private static FieldTable queueArguments(Scenario scenario) {
        FieldTable table = FieldTable.EMPTY.with("x-queue-type", FieldValue.of(scenario.queueType));
        for (Map.Entry<String, String> argument : scenario.queueArguments.entrySet()) {
            table = table.with(argument.getKey(), typed(argument.getValue()));
        }
        return table;
    }

    private static FieldValue typed(String text) {
        if (text.matches("true|false")) {
            return FieldValue.of(Boolean.parseBoolean(text));
        }
        return text.matches("-?\\d{1,18}") ? FieldValue.of(Long.parseLong(text)) : FieldValue.of(text);
    }

    Feature.Queue queue(int index) {
        return new Feature.Queue(prefix + "-" + index, queueArguments);
    }

    private Feature.Queue entrance(int index) {
        Feature.Queue queue = queue(index);
        for (Feature feature : features) {
            queue = feature.entrance(queue);
        }
        return queue;
    }

    private String exchangeName() {
        return scenario.routing == Routing.NONE ? "" : prefix;
    }

    private Routing.Target target(int queue) {
        return new Routing.Target(queue, entrances.get(queue).name(), KeySpace.of(scenario));
    }

    List<Lane> lanes() {
        return lanes;
    }

    List<Lane> lanesOf(int producer) {
        return lanes.stream().filter(lane -> lane.producer == producer).toList();
    }

    Envelope envelope(Lane lane) {
        Envelope envelope = new Envelope(exchangeName());
        scenario.routing.address(envelope, target(lane.queues.get(0)));
        features.forEach(feature -> feature.mark(envelope, lane.id % variants));
        return envelope;
    }

    /** Connects to the vhost of a queue. Queues are dealt out to the vhosts in turn. */
    Channel connect(EventLoop loop, int queue) {
        return scenario.vhosts == 1 ? loop.connect() : loop.connect("perf-" + queue % scenario.vhosts);
    }

    /** Declares what belongs in one of the vhosts. */
    void declare(Channel channel, Declarations declarations, int vhost) {
        if (scenario.routing != Routing.NONE) {
            Feature.Exchange exchange =
                    new Feature.Exchange(exchangeName(), scenario.routing.toString(), FieldTable.EMPTY);
            for (Feature feature : features) {
                exchange = feature.exchange(exchange);
            }
            declarations.declare(channel, exchange);
        }
        for (int index = vhost; index < scenario.queues; index += scenario.vhosts) {
            Feature.Queue entrance = entrances.get(index);
            if (!entrance.name().equals(queue(index).name())) {
                declarations.declare(channel, queue(index));
            }
            declarations.declare(channel, entrance);
            for (Routing.Binding binding : scenario.routing.bindings(target(index))) {
                Declarations.bind(channel, exchangeName(), entrance.name(), binding);
            }
        }
        channel.awaitReplies();
    }

    /** Takes responsibility for what an earlier run with the same names declared. */
    void adopt(Declarations declarations) {
        if (scenario.routing != Routing.NONE) {
            declarations.adoptExchange(exchangeName());
        }
        for (int index = 0; index < scenario.queues; index++) {
            declarations.adoptQueue(entrances.get(index).name());
            declarations.adoptQueue(queue(index).name());
        }
    }
}
