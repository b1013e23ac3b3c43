package quarry.ctl;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One run of a verb: its arguments, its output and its way to the broker. */
final class Call implements AutoCloseable {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");
    static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration NO_TIMEOUT = Duration.ofDays(365);

    /** What scripts pass to rabbitmqctl when they mean the broker at hand. */
    private static final List<String> DEFAULT_NODE_NAMES = List.of("rabbit", "rabbit@localhost");

    final Arguments arguments;
    final Terminal terminal;
    final Printer printer;

    private @Nullable Api api;
    private @Nullable String node;

    Call(Arguments arguments, Terminal terminal) {
        this.arguments = arguments;
        this.terminal = terminal;
        this.printer = new Printer(arguments, terminal);
    }

    Api api() {
        if (api == null) {
            api = new Api(new Endpoint(arguments, terminal), timeout(DEFAULT_TIMEOUT));
        }
        Optional<String> named = arguments.find("--node").filter(name -> !DEFAULT_NODE_NAMES.contains(name));
        if (node == null && named.isPresent()) {
            // Before any other request: a script that names another broker's node must not change this one.
            node = member(api, named.get());
        }
        return api;
    }

    @Override
    public void close() {
        if (api != null) {
            api.close();
        }
    }

    String vhost() {
        return arguments.find("--vhost").orElse("/");
    }

    /** The node that {@code --node} names, or else the one that answers. */
    String node() {
        Api connected = api();
        if (node == null) {
            node = connected.get(route("overview")).path("node").asText();
        }
        return node;
    }

    Duration timeout(Duration byDefault) {
        if (arguments.find("--timeout").filter("infinity"::equals).isPresent()) {
            return NO_TIMEOUT;
        }
        return arguments
                .number("--timeout", -1)
                .map(seconds -> seconds <= 0 ? NO_TIMEOUT : Duration.ofSeconds(seconds))
                .orElse(byDefault);
    }

    /** Fills in a template such as {@code queues/{vhost}/{queue}/contents}. */
    Route route(String template) {
        Route route = Route.ROOT;
        for (String segment : template.split("/", -1)) {
            Matcher placeholder = PLACEHOLDER.matcher(segment);
            route = placeholder.matches()
                    ? route.named(placeholder.group(1), valueOf(placeholder.group(1)))
                    : route.then(segment);
        }
        return route;
    }

    /** The route for one vhost if {@code --vhost} is given, and for all of them if not. */
    Route routeInAnyVhost(String template) {
        return route(arguments.has("--vhost") ? template + "/{vhost}" : template);
    }

    void announce(String template) {
        printer.remark(PLACEHOLDER
                .matcher(template + " ...")
                .replaceAll(placeholder -> Matcher.quoteReplacement(valueOf(placeholder.group(1)))));
    }

    static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Exit.TIMEOUT.because("interrupted");
        }
    }

    private String valueOf(String placeholder) {
        return arguments.find(placeholder.toUpperCase(Locale.ROOT)).orElseGet(() -> switch (placeholder) {
            case "vhost" -> vhost();
            case "node" -> node();
            default -> arguments.get("--" + placeholder);
        });
    }

    /** Also knows a node by {@code rabbit@HOST}, its name under RabbitMQ. */
    private String member(Api connected, String name) {
        List<String> members = Json.elements(connected.get(route("nodes")))
                .map(member -> member.path("name").asText())
                .toList();
        if (members.contains(name)) {
            return name;
        }
        List<String> onHost = members.stream()
                .filter(member -> name.equals("rabbit@" + hostOf(member)))
                .toList();
        if (onHost.size() != 1) {
            throw Exit.UNAVAILABLE.because("the broker at %s has no node '%s', only %s; --url chooses another broker"
                    .formatted(connected.address(), name, String.join(", ", members)));
        }
        return onHost.get(0);
    }

    /** A node that was given no name is on "localhost", which scripts know by this machine's name. */
    private String hostOf(String member) {
        String host = member.substring(member.indexOf('@') + 1);
        return host.equals("localhost") ? terminal.variable("HOSTNAME").orElse(host) : host;
    }
}
