package quarry.perf.load;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import quarry.message.BrokerException;
import quarry.perf.client.Channel;
import quarry.perf.client.Endpoint;
import quarry.perf.client.EventLoop;
import quarry.perf.client.RunFailure;
import quarry.perf.report.Result;
import quarry.perf.report.Round;

/** One scenario against one broker: set up, warm up, measure the rounds, check, and clean up. */
public final class Run {
    private final String name;
    private final Scenario scenario;
    private final Endpoint endpoint;
    private final Endpoint declaring;
    private final PrintWriter log;
    private final ProcessMeter broker;
    private final ProcessMeter client = new ProcessMeter(Optional.of(ProcessHandle.current()));
    private final Topology topology;
    private final List<Declarations> declaredByVhost;
    private final Latencies latencies;

    public Run(
            String name,
            Scenario scenario,
            Endpoint endpoint,
            Endpoint declaring,
            Optional<ProcessHandle> broker,
            PrintWriter log) {
        this.name = name;
        this.scenario = scenario;
        this.endpoint = endpoint;
        this.declaring = declaring;
        this.broker = new ProcessMeter(broker);
        this.log = log;
        topology = new Topology(scenario);
        declaredByVhost =
                Stream.generate(Declarations::new).limit(scenario.vhosts).toList();
        latencies = new Latencies(Duration.ofMillis(scenario.delayMillis));
    }

    /** Throws a {@link RunFailure} unless the broker did everything right. */
    public Result perform() {
        try (EventLoop loop = new EventLoop(endpoint, scenario.patience())) {
            return measure(loop);
        } catch (BrokerException e) {
            throw RunFailure.of("cannot speak AMQP 0-9-1 with %s: %s", endpoint, e.reason());
        } finally {
            cleanUp();
        }
    }

    private Result measure(EventLoop loop) {
        Channel control = loop.connect();
        Workload workload = setUp(loop, control);
        if (scenario.warmUpSeconds > 0) {
            measure(workload, "warm-up", Plan.ofSeconds(scenario.warmUpSeconds, scenario.rate));
        }
        List<Round> rounds = new ArrayList<>();
        for (int round = 1; round <= scenario.rounds; round++) {
            Plan plan = scenario.count > 0
                    ? Plan.ofCount(scenario.count, scenario.rate)
                    : Plan.ofSeconds(scenario.roundSeconds, scenario.rate);
            rounds.add(measure(workload, "round " + round + " of " + scenario.rounds, plan));
        }
        workload.finish();
        loop.disconnect();
        return new Result(
                name,
                control.connection().broker(),
                scenario.queueType,
                workload.unit(),
                goal(),
                rounds,
                broker.peakResidentBytes());
    }

    private Result.Goal goal() {
        if (scenario.mode == Scenario.Mode.IDLE && broker.residentBytes().isPresent()) {
            return Result.Goal.MEMORY;
        }
        return scenario.isTimed() && scenario.rate > 0 ? Result.Goal.LATENCY : Result.Goal.RATE;
    }

    private Workload setUp(EventLoop loop, Channel control) {
        Declarations declarations = declaredByVhost.get(0);
        return switch (scenario.mode) {
            case FLOW -> {
                if (scenario.declaresQueues()) {
                    declareOnItsNode();
                }
                yield new Flow(scenario, loop, control, topology, latencies);
            }
            case FILL -> {
                topology.adopt(declarations);
                declarations.deleteAll(control);
                topology.declare(control, declarations, 0);
                yield new Fill(scenario, loop, control, topology, declarations);
            }
            case DRAIN -> {
                topology.adopt(declarations);
                yield new Drain(scenario, loop, control, topology);
            }
            case IDLE -> new Idling(scenario, loop, topology);
            case RECONNECT -> {
                declareOnItsNode();
                yield new Churn.OfConnections(scenario, loop, control, topology);
            }
            case REDECLARE -> new Churn.OfQueues(scenario, loop, control, topology, declarations);
            case DECLARE -> new QueueDeclaring(control, topology, declarations);
        };
    }

    private void declareOnItsNode() {
        try (EventLoop loop = new EventLoop(declaring, scenario.patience())) {
            for (int vhost = 0; vhost < scenario.vhosts; vhost++) {
                topology.declare(topology.connect(loop, vhost), declaredByVhost.get(vhost), vhost);
            }
            loop.disconnect();
        }
    }

    private Round measure(Workload workload, String stage, Plan unstarted) {
        Progress progress = new Progress(log, name + ", " + stage, workload);
        long completed = workload.completed();
        OptionalLong brokerResident = broker.residentBytes();
        Optional<Duration> brokerCpu = broker.cpu();
        Optional<Duration> clientCpu = client.cpu();
        Plan plan = unstarted.startingNow();
        workload.run(plan, progress);
        long elapsedNanos = System.nanoTime() - plan.startNanos();
        Round round = new Round(
                workload.completed() - completed,
                elapsedNanos,
                broker.cpuNanosSince(brokerCpu),
                client.cpuNanosSince(clientCpu),
                broker.growthBytesSince(brokerResident),
                latencies.take());
        workload.reset();
        return round;
    }

    /** Uses a new connection, since a failure may have ended the others. */
    private void cleanUp() {
        if (declaredByVhost.stream().allMatch(Declarations::isEmpty)) {
            return;
        }
        try (EventLoop loop = new EventLoop(endpoint, scenario.patience())) {
            for (int vhost = 0; vhost < scenario.vhosts; vhost++) {
                declaredByVhost.get(vhost).deleteAll(topology.connect(loop, vhost));
            }
            loop.disconnect();
        } catch (RunFailure | BrokerException e) {
            log.println("quarry perf: could not delete its perf-* queues and exchanges: " + e.getMessage());
        }
    }
}
