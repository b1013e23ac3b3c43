package quarry.server;

import io.quarkus.vertx.http.HttpServer;
import io.vertx.core.Future;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import quarry.amqp.AmqpListener;
import quarry.broker.Broker;
import quarry.broker.report.NodeReport;
import quarry.net.Listener;
import quarry.net.Listeners;
import quarry.net.Port;
import quarry.net.ServerTls;
import quarry.server.TlsSettings.PlainPorts;

/** Opens and closes the ports of the messaging protocols, and lists them together with those that Quarkus opens. */
@Singleton
final class Ports implements Listeners {
    private enum Purpose {
        AMQP("AMQP", "amqp"),
        AMQPS("AMQPS", "amqp/ssl"),
        HTTP("HTTP", "http"),
        HTTPS("HTTPS", "https"),
        METRICS("metrics", "http/prometheus");

        private final String label;
        private final String protocol;

        Purpose(String label, String protocol) {
            this.label = label;
            this.protocol = protocol;
        }
    }

    private final Settings settings;
    private final Tls tls;
    private final HttpServer http;
    private final Map<Purpose, AmqpListener> open = new ConcurrentHashMap<>();

    Ports(Settings settings, Tls tls, HttpServer http) {
        this.settings = settings;
        this.tls = tls;
        this.http = http;
    }

    /** After a failure, {@link #close} frees the ports that did open. */
    Future<Void> open(Broker broker) {
        Optional<ServerTls> secure = tls.forProtocols();
        Future<Void> opened = settings.plainPorts() == PlainPorts.ENABLED
                ? listen(broker, Purpose.AMQP, settings.amqpPort(), Optional.empty())
                : Future.succeededFuture();
        if (secure.isPresent()) {
            opened = opened.compose(done -> listen(broker, Purpose.AMQPS, settings.amqpsPort(), secure));
        }
        return opened.andThen(result -> {
            if (result.succeeded()) {
                numbers()
                        .forEach((purpose, number) ->
                                broker.listensOn(new NodeReport.Port(purpose.protocol, settings.bind(), number)));
                tls.watchFiles();
            }
        });
    }

    private Future<Void> listen(Broker broker, Purpose purpose, int number, Optional<ServerTls> secure) {
        // Vert.x would share a port that it has already, and deal the clients out to either server.
        Future<AmqpListener> started = numbers().containsValue(number)
                ? Future.failedFuture("Address already in use")
                : AmqpListener.start(broker, new Port(settings.bind(), number, settings.proxyProtocol(), secure));
        return started.transform(result -> {
            if (result.failed()) {
                throw new StartupException(
                        StartupFailure.cannotListen(purpose.label, settings.address(number), result.cause()));
            }
            open.put(purpose, result.result());
            return Future.succeededFuture();
        });
    }

    Future<Void> close() {
        return Future.join(open.values().stream().map(AmqpListener::stop).toList())
                .onComplete(closed -> tls.stop())
                .mapEmpty();
    }

    @Override
    public List<Listener> all() {
        return numbers().entrySet().stream()
                .map(port -> new Listener(port.getKey().protocol, settings.bind(), port.getValue()))
                .toList();
    }

    @Override
    public Optional<Instant> certificateExpiry() {
        return tls.expiry();
    }

    /** Such as "for AMQP on 127.0.0.1:5672 and for metrics on 127.0.0.1:15692". */
    String describe() {
        List<String> parts = new ArrayList<>();
        numbers().forEach((purpose, number) -> parts.add("for " + purpose.label + " on " + settings.address(number)));
        String last = parts.remove(parts.size() - 1);
        return String.join(", ", parts) + " and " + last;
    }

    private Map<Purpose, Integer> numbers() {
        Map<Purpose, Integer> numbers = new EnumMap<>(Purpose.class);
        open.forEach((purpose, listener) -> numbers.put(purpose, listener.port()));
        numbers.put(Purpose.HTTP, http.getPort());
        numbers.put(Purpose.HTTPS, http.getSecurePort());
        numbers.put(Purpose.METRICS, settings.metricsPort() == 0 ? http.getManagementPort() : settings.metricsPort());
        // Quarkus gives -1 for a port that it has not opened.
        numbers.values().removeIf(number -> number < 0);
        return numbers;
    }
}
