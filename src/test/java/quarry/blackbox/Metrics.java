package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.regex.Pattern;

/** Reads the Prometheus metrics of a broker, at the address that its latest start logged. */
final class Metrics {
    private static final Pattern ADDRESS = Pattern.compile("for metrics on (127\\.0\\.0\\.1:\\d+)");

    private final BrokerProcess broker;

    Metrics(BrokerProcess broker) {
        this.broker = broker;
    }

    long read(String name) throws IOException {
        String address = ADDRESS.matcher(String.join("\n", broker.log()))
                .results()
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new AssertionError("the broker has not logged its start"))
                .group(1);
        try (InputStream page =
                URI.create("http://" + address + "/metrics").toURL().openStream()) {
            return new String(page.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(name + " "))
                    .map(line -> (long) Double.parseDouble(line.substring(name.length())))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("no metric " + name));
        }
    }

    void await(String name, long expected) {
        eventually().untilAsserted(() -> assertThat(read(name)).as(name).isEqualTo(expected));
    }
}
