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
import org.jboss.logging.Logger;
import quarry.amqp.Amqp;
import quarry.broker.Broker;
import quarry.broker.report.NodeReport;
import quarry.mqtt.Mqtt;
import quarry.net.Listener;
import quarry.net.Listeners;
import quarry.net.Port;
import quarry.net.ServerTls;
import quarry.net.WebSocketOffer;
import quarry.protocol.OpenPort;
import quarry.protocol.Protocol;
import quarry.server.TlsSettings.PlainPorts;
import quarry.stomp.Stomp;

/** Opens and closes the ports of the messaging protocols, and lists them together with those that Quarkus opens. */
@Singleton
final class Ports implements Listeners {
    private static final Logger LOG = Logger.getLogger(Ports.class);

    private record Plan(Purpose purpose, Purpose.Wish wish, Protocol protocol, Port port) {}

    private final Settings settings;
    private final Tls tls;
    private final HttpServer http;
    private final Map<Purpose, OpenPort> open = new ConcurrentHashMap<>();

    Ports(Settings settings, Tls tls, HttpServer http) {
        this.settings = settings;
        this.tls = tls;
        this.http = http;
    }

    /** After a failure, {@link #close} frees the ports that did open. */
    Future<Void> open(Broker broker) {
        List<Plan> plans = plan(broker);
        Future<Void> opened = Future.succeededFuture();
        for (Plan plan : plans) {
            opened = opened.compose(done -> listen(broker, plan, plans));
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

    /** AMQP comes last, so that whoever waits for its port finds the others open. */
    private List<Plan> plan(Broker broker) {
        List<Plan> plans = new ArrayList<>();
        Stomp stomp = new Stomp(broker);
        plans.addAll(plan(stomp, Purpose.STOMP, Purpose.STOMPS, Optional.empty()));
        plans.addAll(plan(stomp, Purpose.STOMP_WS, Purpose.STOMP_WSS, Optional.of(Stomp.WEB_SOCKET)));
        Mqtt mqtt = new Mqtt(broker, settings.mqttAnonymousUser(), settings.mqttMaxSessionExpiry());
        plans.addAll(plan(mqtt, Purpose.MQTT, Purpose.MQTTS, Optional.empty()));
        plans.addAll(plan(mqtt, Purpose.MQTT_WS, Purpose.MQTT_WSS, Optional.of(Mqtt.WEB_SOCKET)));
        plans.addAll(plan(new Amqp(broker), Purpose.AMQP, Purpose.AMQPS, Optional.empty()));
        return plans;
    }

    private List<Plan> plan(Protocol protocol, Purpose plain, Purpose secure, Optional<WebSocketOffer> webSocket) {
        Map<Purpose, Optional<ServerTls>> wanted = new EnumMap<>(Purpose.class);
        if (settings.plainPorts() == PlainPorts.ENABLED) {
            wanted.put(plain, Optional.empty());
        }
        tls.forProtocols().ifPresent(keys -> wanted.put(secure, Optional.of(keys)));
        List<Plan> plans = new ArrayList<>();
        wanted.forEach((purpose, keys) -> {
            Purpose.Wish wish = purpose.wishOf(settings);
            if (wish.number() != SettingTypes.PortOrOff.OFF) {
                Port port = new Port(settings.bind(), wish.number(), settings.proxyProtocol(), keys, webSocket);
                plans.add(new Plan(purpose, wish, protocol, port));
            }
        });
        return plans;
    }

    private Future<Void> listen(Broker broker, Plan plan, List<Plan> all) {
        int number = plan.wish.number();
        boolean yields = !plan.wish.required()
                && all.stream().anyMatch(other -> other.wish.equals(new Purpose.Wish(number, true)));
        // Vert.x would share a port that it has already, and deal the clients out to either server.
        Future<OpenPort> started = yields || numbers().containsValue(number)
                ? Future.failedFuture("Address already in use")
                : OpenPort.start(broker, plan.protocol, plan.port);
        return started.transform(result -> {
            if (result.succeeded()) {
                open.put(plan.purpose, result.result());
                return Future.succeededFuture();
            }
            String problem = StartupFailure.cannotListen(plan.purpose.label, settings.address(number), result.cause());
            if (plan.wish.required()) {
                throw new StartupException(problem);
            }
            LOG.warnf("Quarry goes on without a default port, since it %s", problem);
            return Future.succeededFuture();
        });
    }

    Future<Void> close() {
        return Future.join(open.values().stream().map(OpenPort::stop).toList())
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
