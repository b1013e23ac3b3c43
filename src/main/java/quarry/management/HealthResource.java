package quarry.management;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.UnixOperatingSystemMXBean;
import io.vertx.core.Future;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestPath;
import quarry.broker.report.NodeReport;
import quarry.net.Listener;
import quarry.net.Listeners;
import quarry.topology.User.Role;

/** RabbitMQ's health checks: 200 with {@code "status": "ok"}, or 503 with {@code "status": "failed"} and a reason. */
@Path("/api")
public final class HealthResource {
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "days", ChronoUnit.DAYS, "weeks", ChronoUnit.WEEKS, "months", ChronoUnit.MONTHS, "years", ChronoUnit.YEARS);

    private static final Map<String, String> PROTOCOL_ALIASES = Map.of(
            "amqp091", "amqp",
            "amqp0-9-1", "amqp",
            "amqps", "amqp/ssl",
            "mqtts", "mqtt/ssl",
            "stomps", "stomp/ssl",
            "web-mqtt", "http/web-mqtt",
            "web-stomp", "http/web-stomp",
            "management", "http",
            "prometheus", "http/prometheus");

    /** What the store may yet need for its files. */
    private static final int SPARE_DESCRIPTORS = 256;

    private final Listeners listeners;

    HealthResource(Listeners listeners) {
        this.listeners = listeners;
    }

    static Response passed() {
        return passed(Json.object());
    }

    private static Response passed(ObjectNode details) {
        return Answers.json(200, details.put("status", "ok"));
    }

    static Response failed(String reason, ObjectNode details) {
        return Answers.json(503, details.put("status", "failed").put("reason", reason));
    }

    @GET
    @Path("health/checks/alarms")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> checkAlarms(@Context Call call) {
        return call.reports()
                .nodes()
                .map(nodes -> alarms(nodes, "in the cluster"))
                .toCompletionStage();
    }

    @GET
    @Path("health/checks/local-alarms")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> checkLocalAlarms(@Context Call call) {
        return OverviewResource.findNode(call, call.broker().nodeName())
                .map(node -> alarms(List.of(node), "on the node"))
                .toCompletionStage();
    }

    private static Response alarms(List<NodeReport> nodes, String where) {
        ObjectNode details = Json.object();
        ArrayNode alarms = details.putArray("alarms");
        for (NodeReport node : nodes) {
            if (node.memory().alarm()) {
                alarms.addObject().put("node", node.name()).put("resource", "memory");
            }
            if (node.freeDisk().alarm()) {
                alarms.addObject().put("node", node.name()).put("resource", "disk");
            }
        }
        return alarms.isEmpty() ? passed() : failed("There are alarms in effect " + where, details);
    }

    @GET
    @Path("health/checks/port-listener/{port}")
    @Allow(Role.MANAGEMENT)
    public Response checkPort(@RestPath String port) {
        if (!port.matches("\\d{1,5}")) {
            throw ApiException.badRequest("Invalid port");
        }
        int wanted = Integer.parseInt(port);
        List<Integer> open = listeners.all().stream().map(Listener::port).toList();
        if (open.contains(wanted)) {
            return passed(Json.object().put("port", wanted));
        }
        ObjectNode details = Json.object().put("missing", wanted);
        open.forEach(details.putArray("ports")::add);
        return failed("No active listener", details);
    }

    @GET
    @Path("health/checks/protocol-listener/{protocols}")
    @Allow(Role.MANAGEMENT)
    public Response checkProtocols(@RestPath String protocols) {
        List<String> open = listeners.all().stream().map(Listener::protocol).toList();
        List<String> missing = Stream.of(protocols.toLowerCase(Locale.ROOT).split(",", -1))
                .filter(protocol -> !open.contains(PROTOCOL_ALIASES.getOrDefault(protocol, protocol)))
                .toList();
        ObjectNode details = Json.object().set("protocols", Json.strings(open));
        return missing.isEmpty()
                ? passed(details)
                : failed("No active listener", details.set("missing", Json.strings(missing)));
    }

    @GET
    @Path("health/checks/certificate-expiration/{within}/{unit}")
    @Allow(Role.MANAGEMENT)
    public Response checkCertificate(@Context Call call, @RestPath String within, @RestPath String unit) {
        ChronoUnit period = UNITS.get(unit.toLowerCase(Locale.ROOT));
        if (period == null) {
            throw ApiException.badRequest("Time unit not recognised. Supported units: days, weeks, months, years.");
        }
        if (!within.matches("\\d{1,6}")) {
            throw ApiException.badRequest("Invalid expiration value.");
        }
        Instant horizon = ZonedDateTime.now(ZoneOffset.UTC)
                .plus(Integer.parseInt(within), period)
                .toInstant();
        Optional<Instant> expiry = listeners.certificateExpiry().filter(horizon::isAfter);
        if (expiry.isEmpty()) {
            return passed();
        }
        ObjectNode details = Json.object();
        ArrayNode expired = details.putArray("expired");
        listeners.all().stream()
                .filter(Listener::isSecure)
                .forEach(listener -> expired.addObject()
                        .put("node", call.broker().nodeName())
                        .put("protocol", listener.protocol())
                        .put("port", listener.port())
                        .set(
                                "certfile_expires_on",
                                Json.array().add(expiry.get().toString())));
        return failed("Certificates expiring", details);
    }

    @GET
    @Path("health/checks/ready-to-serve-clients")
    @Allow(Role.MANAGEMENT)
    public Response checkReady(@Context Call call) {
        boolean listening = listeners.all().stream()
                .anyMatch(listener -> listener.protocol().startsWith("amqp"));
        return listening ? checkInService(call) : failed("the node does not listen for clients", Json.object());
    }

    /** Like every route, this and the next answer 503 until the node has loaded all definitions, and once it stops. */
    @GET
    @Path("health/checks/is-in-service")
    @Allow(Role.MANAGEMENT)
    public Response checkInService(@Context Call call) {
        return call.broker()
                .refusal()
                .map(reason -> failed(reason, Json.object()))
                .orElseGet(HealthResource::passed);
    }

    @GET
    @Path("health/checks/virtual-hosts")
    @Allow(Role.MANAGEMENT)
    public Response checkVhosts() {
        return passed();
    }

    /** Only the file descriptors limit a node's connections. */
    @GET
    @Path("health/checks/below-node-connection-limit")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> checkConnectionLimit(@Context Call call) {
        return call.offLoop(() -> isShortOfDescriptors()
                        ? failed("the node is running out of file descriptors", Json.object())
                        : passed())
                .toCompletionStage();
    }

    private static boolean isShortOfDescriptors() {
        return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                && system.getMaxFileDescriptorCount() - system.getOpenFileDescriptorCount() < SPARE_DESCRIPTORS;
    }

    @GET
    @Path("aliveness-test/{vhost}")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> checkAlive(@Context Call call) {
        return call.errand(session -> Future.succeededFuture(passed())).toCompletionStage();
    }
}
