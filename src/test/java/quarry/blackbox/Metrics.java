package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the Prometheus metrics of a broker, at the address that its latest start logged. */
final class Metrics {
    private static final Pattern ADDRESS = Pattern.compile("for metrics on (127\\.0\\.0\\.1:\\d+)");

    private final BrokerProcess broker;

    Metrics(BrokerProcess broker) {
        this.broker = broker;
    }

    String address() throws IOException {
        return ADDRESS.matcher(String.join("\n", broker.log()))
                .results()
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new AssertionError("the broker has not logged its start"))
                .group(1);
    }

    /** The lines of a name's series that have each of the labels, which are given as {@code name="value"}. */
    List<String> series(String name, String... labels) throws IOException {
        try (InputStream page =
                URI.create("http://" + address() + "/metrics").toURL().openStream()) {
            return new String(page.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                    .filter(line -> List.of(labels).stream().allMatch(line::contains))
                    .toList();
        }
    }

    /** The sum of those series. */
    long read(String name, String... labels) throws IOException {
        return series(name, labels).stream()
                .map(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .reduce(Long::sum)
                .orElseThrow(() -> new AssertionError("no metric " + name + List.of(labels)));
    }

    void await(String name, long expected, String... labels) {
        eventually().untilAsserted(() -> assertThat(read(name, labels)).as(name).isEqualTo(expected));
    }
}
