package quarry.perf;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;
import quarry.perf.load.Scenario;

/** The standard scenarios, each written as the options that it stands for. */
final class NamedScenarios {
    static final String TLS = "tls";

    private static final Map<String, String> OPTIONS = new LinkedHashMap<>();

    static {
        String durable = confirmed(1000, 1000, 100);
        // Three JVMs compile at once.
        String replicated = "--queue-type quorum --warm-up 12";
        String filling = "--persistent --confirm-window 1000";
        String backlog = "--size 1024 --count 2000000 --rounds 1 --warm-up 0";

        define("small", "--size 16");
        define("kib", "--size 1024");
        define("fanout", "--size 256 --exchange fanout --queues 20");
        define("topic", "--size 256 --exchange topic --producers 10 --queues 10 --bindings 10000 --keys 1000000");
        define("durable-small", "--size 16", confirmed(5000, 5000, 100));
        define("durable", "--size 1024", durable);
        define("workers", "--size 1024 --producers 8 --consumers 8", confirmed(100, 50, 1));
        define("many-queues", "--size 256 --producers 200 --queues 200", confirmed(20, 50, 1));
        define("one-by-one", "--size 1024 --producers 32 --consumers 4", confirmed(1, 50, 1));
        define("large", "--size 262144 --in-flight 1000", confirmed(32, 32, 1));
        define("paced", "--size 1024 --rate 10000", confirmed(1000, 1000, 1));
        define("declare", "--mode declare --count 1000 --warm-up 2");
        define("fill", "--mode fill", backlog, filling);
        define("drain", "--mode drain", backlog, "--prefetch 1000 --ack-every 100");
        define("replicated", "--size 1024", replicated, durable);
        define("replicated-small", "--size 16", replicated, confirmed(5000, 5000, 100));
        define("replicated-follower", "--size 1024", replicated, durable);
        define(
                "replicated-fill",
                "--mode fill --queue-type quorum",
                "--size 1024 --count 500000 --rounds 1 --warm-up 0",
                filling);

        define("priority", "--size 1024 --priorities 10", durable);
        define("ttl-dead-letter", "--size 1024 --ttl 10", durable);
        define("transactions", "--size 1024 --producers 4 --persistent --tx-size 100 --prefetch 1000 --ack-every 100");
        define("headers", "--size 256 --exchange headers --queues 10 --bindings 100");
        define("get", "--size 256 --get --consumers 16");
        define("request-reply", "--size 256 --reply --producers 8 --in-flight 800");
        define("quorum", "--size 1024 --queue-type quorum", durable);
        define("delay", "--size 256 --exchange direct --delay 250 --rate 10000", durable);
        define("deduplication", "--size 1024 --resend-every 10", durable);

        define("empty", "--size 0");
        define("huge", "--size 16777216 --in-flight 8", confirmed(4, 4, 1));
        define("rich-headers", "--size 256 --headers 20", durable);
        define("many-channels", "--size 256 --producers 200 --queues 200 --channels 200", confirmed(20, 50, 1));
        define("prefetch-one", "--size 1024 --in-flight 1000", confirmed(1000, 1, 1));
        define("shuffled-acks", "--size 1024 --shuffle-acks", confirmed(1000, 1000, 500));
        define("requeue", "--size 1024 --requeue --in-flight 5000", confirmed(1000, 1000, 1));
        define("many-consumers", "--size 1024 --consumers 1000", confirmed(1000, 10, 1));
        define("durable-fanout", "--size 1024 --exchange fanout --queues 20 --in-flight 1000", durable);
        define("drain-while-filling", "--size 1024 --backlog 200000 --count 200000 --rounds 1 --warm-up 0", durable);
        define("many-vhosts", "--size 256 --producers 50 --queues 50 --vhosts 50", confirmed(20, 50, 1));
        define("connection-churn", "--mode reconnect --size 256");
        define("queue-churn", "--mode redeclare --size 256", confirmed(1, 1, 1));

        String idle = "--protocol mqtt --mode idle --count 10000 --rounds 1 --warm-up 0";
        define("mqtt-qos0", "--protocol mqtt --size 256");
        define("mqtt-qos1", "--protocol mqtt --size 256 --persistent --confirm-window 1000 --prefetch 256");
        define("mqtt-fanout", "--protocol mqtt --size 64 --exchange fanout --queues 1000 --in-flight 100");
        define("mqtt-idle", idle);
        define("mqtt-idle-subscribed", idle, "--bindings 1");
        define("stomp", "--protocol stomp --size 256");
        define("stomp-durable", "--protocol stomp --size 1024", durable);
        // The JDK's ciphers are slow until they are fully compiled.
        define(TLS, "--size 1024 --warm-up 8", durable);
    }

    private NamedScenarios() {}

    private static void define(String name, String... options) {
        OPTIONS.put(name, String.join(" ", options));
    }

    private static String confirmed(int window, int prefetch, int ackEvery) {
        return "--persistent --confirm-window " + window + " --prefetch " + prefetch + " --ack-every " + ackEvery;
    }

    static String list() {
        return OPTIONS.entrySet().stream()
                .map(scenario -> "%-21s %s".formatted(scenario.getKey(), scenario.getValue()))
                .collect(Collectors.joining(System.lineSeparator()));
    }

    /** Sets the options of a named scenario, except those that the user gave. */
    static void apply(String name, ParseResult given) {
        String options = OPTIONS.get(name);
        if (options == null) {
            throw new IllegalArgumentException(
                    "no scenario is called '" + name + "'; there are " + String.join(", ", OPTIONS.keySet()));
        }
        ParseResult preset = new CommandLine(new Scenario()).parseArgs(options.split(" "));
        for (OptionSpec option : preset.matchedOptions()) {
            String optionName = option.longestName();
            boolean replaced = given.hasMatchedOption(optionName)
                    || (optionName.equals("--count") && given.hasMatchedOption("--duration"));
            if (!replaced) {
                given.commandSpec().findOption(optionName).setValue(option.getValue());
            }
        }
    }
}
