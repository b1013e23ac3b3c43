package quarry.perf.load;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import quarry.message.Message;

/** Everything that shapes a run. A named scenario is nothing but values for these options. */
public final class Scenario {
    /** Bounds the tables of the delivery check, which grow with producers times queues. */
    private static final int MAX_PARTIES = 5_000;

    private static final int MAX_PREFETCH = 0xFFFF;
    private static final int MAX_HEADERS = 1_000;
    private static final int MAX_PRIORITIES = 255;
    private static final int MAX_SECONDS = 1_000_000;

    enum Mode {
        /** Publishes and consumes at once. */
        FLOW,
        /** Publishes to queues that outlive the run. */
        FILL,
        /** Consumes what a fill with the same count, size, producers and queues left. */
        DRAIN,
        /** Declares queues, one at a time. */
        DECLARE,
        /** Opens a connection, publishes one message and closes it, again and again. */
        RECONNECT,
        /** Declares a queue, passes one message through it and deletes it, again and again. */
        REDECLARE,
        /** Opens MQTT connections and keeps them, each with so many subscriptions as there are bindings. */
        IDLE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    enum Protocol {
        AMQP,
        MQTT,
        STOMP;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Option(
            names = "--protocol",
            description = "What the messages travel by: ${COMPLETION-CANDIDATES} (default: amqp).")
    Protocol protocol = Protocol.AMQP;

    @Option(
            names = "--port",
            paramLabel = "N",
            description = "That protocol's port, if it is not AMQP or the usual one.")
    int port;

    @Option(names = "--mode", description = "One of ${COMPLETION-CANDIDATES} (default: flow).")
    Mode mode = Mode.FLOW;

    @Option(names = "--size", paramLabel = "BYTES", description = "Body size: 0, or 8 and more (default: 16).")
    int size = 16;

    @Option(names = "--headers", paramLabel = "N", description = "Give each message N headers of mixed types.")
    int headers;

    @Option(names = "--producers", paramLabel = "N", description = "Producers (default: 1).")
    int producers = 1;

    @Option(names = "--consumers", paramLabel = "N", description = "Consumers in all (default: one per queue).")
    @Nullable
    Integer consumers;

    @Option(names = "--channels", paramLabel = "N", description = "Producers or consumers per connection (default: 1).")
    int channels = 1;

    @Option(names = "--vhosts", paramLabel = "N", description = "Spread the queues over the vhosts perf-0, perf-1 etc.")
    int vhosts = 1;

    @Option(names = "--queues", paramLabel = "N", description = "Durable queues (default: 1).")
    int queues = 1;

    @Option(names = "--queue-type", paramLabel = "TYPE", description = "The x-queue-type (default: classic).")
    String queueType = "classic";

    @Option(names = "--queue-arg", paramLabel = "NAME=VALUE", description = "A queue argument. May be repeated.")
    Map<String, String> queueArguments = new LinkedHashMap<>();

    @Option(names = "--exchange", paramLabel = "TYPE", description = "One of ${COMPLETION-CANDIDATES} (default: none).")
    Routing routing = Routing.NONE;

    @Option(names = "--bindings", paramLabel = "N", description = "Topic or headers bindings (default: one per queue).")
    int bindings;

    @Option(names = "--keys", paramLabel = "N", description = "Distinct topic keys (default: one per binding).")
    int keys;

    @Option(names = "--persistent", arity = "0..1", paramLabel = "true|false", description = "Delivery mode 2.")
    boolean persistent;

    @Option(names = "--confirm-window", paramLabel = "N", description = "Unconfirmed per producer; 0 for no confirms.")
    int confirmWindow;

    @Option(names = "--tx-size", paramLabel = "N", description = "Publish in transactions of N messages.")
    int transactionSize;

    @Option(names = "--prefetch", paramLabel = "N", description = "Prefetch per consumer; 0 for no limit.")
    int prefetch;

    @Option(names = "--ack-every", paramLabel = "N", description = "Acknowledge every Nth delivery; 0 for auto-ack.")
    int ackEvery;

    @Option(names = "--shuffle-acks", description = "Acknowledge those N one by one, out of order.")
    boolean shufflingAcks;

    @Option(names = "--requeue", description = "Nack and requeue each message once, and count its redelivery.")
    boolean requeuing;

    @Option(names = "--backlog", paramLabel = "N", description = "Queue N messages before the consumers start.")
    int backlog;

    @Option(names = "--get", description = "Poll with basic.get, one request at a time per consumer.")
    boolean polling;

    @Option(names = "--reply", description = "Answer each message by direct reply-to, and count the answers.")
    boolean replying;

    @Option(names = "--priorities", paramLabel = "N", description = "Cycle through N priorities on a priority queue.")
    int priorities;

    @Option(names = "--ttl", paramLabel = "MS", description = "Let each message expire and consume its dead letter.")
    int ttlMillis;

    @Option(names = "--delay", paramLabel = "MS", description = "Delay each message, and measure its lateness.")
    int delayMillis;

    @Option(names = "--pending", paramLabel = "N", description = "With --delay: first delay N messages by a day.")
    long pending;

    @Option(names = "--resend-every", paramLabel = "N", description = "Deduplicate, and send every Nth message twice.")
    int resendEvery;

    @Option(names = "--in-flight", paramLabel = "N", description = "Most undelivered messages (default: 20000).")
    int inFlight = 20_000;

    @Option(names = "--rate", paramLabel = "N", description = "Publish N messages a second in all; measures latency.")
    int rate;

    @Option(names = "--latency", description = "Measure latency without a fixed rate.")
    boolean latency;

    @Option(names = "--count", paramLabel = "N", description = "Messages per round, instead of a duration.")
    long count;

    @Option(names = "--duration", paramLabel = "SECONDS", description = "Length of a round (default: 2).")
    double roundSeconds = 2;

    @Option(names = "--rounds", paramLabel = "N", description = "Measured rounds (default: 3).")
    int rounds = 3;

    @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Unmeasured load at first (default: 4).")
    double warmUpSeconds = 4;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "Fail after no progress for so long (default: 60).")
    int timeoutSeconds = 60;

    int consumers() {
        return consumers == null ? queues : consumers;
    }

    /** Whether messages carry the time at which they were due to be sent. */
    boolean isTimed() {
        return mode == Mode.FLOW && (latency || rate > 0 || delayMillis > 0);
    }

    /** MQTT's queues are the broker's own business. */
    boolean declaresQueues() {
        return protocol != Protocol.MQTT;
    }

    boolean usesBacklog() {
        return mode == Mode.FILL || mode == Mode.DRAIN;
    }

    int inFlightPerProducer() {
        return inFlight / producers;
    }

    Duration patience() {
        return Duration.ofSeconds(timeoutSeconds).plusMillis(delayMillis).plusMillis(ttlMillis);
    }

    /** Refuses values that make no sense, alone or together, with an {@link IllegalArgumentException}. */
    public void validate() {
        if (size != 0 || isTimed() || replying) {
            within("--size", size, Bodies.stampBytes(isTimed()), Message.MAX_BODY_BYTES);
        }
        require(
                mode != Mode.IDLE || (protocol == Protocol.MQTT && count > 0 && warmUpSeconds == 0),
                "--mode idle needs --protocol mqtt, a --count and --warm-up 0");
        require(
                protocol != Protocol.MQTT
                        || ((mode == Mode.FLOW || mode == Mode.IDLE)
                                && consumers() == queues
                                && confirmWindow < MAX_PREFETCH),
                "--protocol mqtt needs --mode flow or idle, one consumer per queue, and a --confirm-window below 65535");
        within("--port", port, 0, 0xFFFF);
        within("--producers", producers, 1, MAX_PARTIES);
        within("--queues", queues, 1, MAX_PARTIES);
        within("--consumers", consumers(), queues, MAX_PARTIES);
        within("--channels", channels, 1, MAX_PARTIES);
        within("--vhosts", vhosts, 1, queues);
        within("--headers", headers, 0, MAX_HEADERS);
        atLeast("--backlog", backlog, 0);
        within("--prefetch", prefetch, 0, MAX_PREFETCH);
        within("--priorities", priorities, 0, MAX_PRIORITIES);
        within("--bindings", bindings, 0, KeySpace.MAX_KEYS);
        within("--keys", keys, 0, KeySpace.MAX_KEYS);
        within("--timeout", timeoutSeconds, 1, MAX_SECONDS);
        atLeast("--in-flight", inFlight, producers);
        within("--tx-size", transactionSize, 0, inFlightPerProducer());
        atLeast("--confirm-window", confirmWindow, 0);
        atLeast("--ack-every", ackEvery, 0);
        atLeast("--ttl", ttlMillis, 0);
        atLeast("--delay", delayMillis, 0);
        atLeast("--pending", pending, 0);
        atLeast("--resend-every", resendEvery, 0);
        atLeast("--rate", rate, 0);
        atLeast("--count", count, 0);
        atLeast("--rounds", rounds, 1);
        require(roundSeconds > 0 && roundSeconds <= MAX_SECONDS, "--duration must be above 0, up to " + MAX_SECONDS);
        require(warmUpSeconds >= 0 && warmUpSeconds <= MAX_SECONDS, "--warm-up must be from 0 to " + MAX_SECONDS);

        require(prefetch == 0 || ackEvery <= prefetch, "--ack-every cannot exceed --prefetch: deliveries would stop");
        require(transactionSize == 0 || confirmWindow == 0, "--tx-size needs --confirm-window 0");
        require(port == 0 || protocol != Protocol.AMQP, "--port is for another --protocol; AMQP's is in the --uri");
        require(
                protocol == Protocol.AMQP || isPlain(),
                "--protocol " + protocol + " only sends and consumes bodies, by a direct or fanout exchange at most");
        require(pending == 0 || delayMillis > 0, "--pending needs --delay");
        require(delayMillis == 0 || routing != Routing.NONE, "--delay needs an --exchange");
        require(!replying || consumers() == queues, "--reply needs one consumer per queue, to keep answers in order");
        require(!replying || routing != Routing.FANOUT, "--reply cannot be used with a fanout exchange");
        require(!replying || mode == Mode.FLOW, "--reply needs --mode flow");
        require(
                !usesBacklog() || (count > 0 && rounds == 1 && warmUpSeconds == 0),
                "a " + mode + " needs a --count, --rounds 1 and --warm-up 0");
        validateWideLoads();
    }

    private void validateWideLoads() {
        require(
                headers == 0
                        || (size > 0
                                && routing != Routing.HEADERS
                                && ttlMillis + delayMillis == 0
                                && !replying
                                && !requeuing),
                "--headers needs a body, and no other option that adds or drops headers");
        require(
                channels == 1 || (!polling && !replying && transactionSize == 0),
                "--channels cannot be used with --get, --reply or --tx-size");
        require(
                vhosts == 1 || (mode == Mode.FLOW && routing == Routing.NONE && producers == queues && channels == 1),
                "--vhosts needs --mode flow, one producer per queue, and no --exchange or --channels");
        require(!shufflingAcks || ackEvery > 1, "--shuffle-acks needs an --ack-every above 1");
        require(
                !requeuing || (ackEvery > 0 && consumers() == queues && !shufflingAcks && !replying),
                "--requeue needs --ack-every, one consumer per queue, and no --shuffle-acks or --reply");
        require(
                backlog == 0
                        || (mode == Mode.FLOW && producers == 1 && rounds == 1 && warmUpSeconds == 0 && !isTimed()),
                "--backlog needs --mode flow, one producer, --rounds 1 and --warm-up 0, and measures no latency");
        require(
                (mode != Mode.RECONNECT && mode != Mode.REDECLARE)
                        || (protocol == Protocol.AMQP
                                && producers * queues * channels == 1
                                && priorities == 0
                                && !polling),
                "--mode " + mode + " needs AMQP, one producer, queue and channel, and no --priorities or --get");
    }

    /** Whether it only sends and consumes, which every protocol can. */
    private boolean isPlain() {
        return Feature.of(this).stream().allMatch(Feature.Persistence.class::isInstance)
                && !polling
                && !shufflingAcks
                && !requeuing
                && channels == 1
                && vhosts == 1
                && transactionSize == 0
                && routing != Routing.TOPIC
                && routing != Routing.HEADERS;
    }

    private static void atLeast(String option, long value, long min) {
        require(value >= min, option + " must be at least " + min + ", not " + value);
    }

    private static void within(String option, long value, long min, long max) {
        require(value >= min && value <= max, option + " must be from " + min + " to " + max + ", not " + value);
    }

    private static void require(boolean condition, String complaint) {
        if (!condition) {
            throw new IllegalArgumentException(complaint);
        }
    }
}
