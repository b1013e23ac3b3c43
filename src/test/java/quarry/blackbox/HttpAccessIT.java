package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Http.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who may call what, tried on every route that the broker has. It has a broker of its own to call them all on. */
@BlackBox
@QuarryOnly
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HttpAccessIT {
    /** The weakest tag; the weakest tag with which someone from outside the path's vhost gets in; the routes. */
    private static final String RULES = """
            management    | -             | GET overview whoami cluster-name extensions openapi.yaml
            management    | -             | GET feature-flags deprecated-features deprecated-features/used shovels federation-links
            management    | -             | GET vhosts vhost-limits user-limits user-limits/{user} policies operator-policies
            management    | -             | GET exchanges queues queues/detailed bindings consumers doctor
            management    | -             | GET connections connections/{name} connections/{name}/channels channels channels/{name}
            management    | -             | DELETE connections/{name}
            management    | -             | GET health/checks/alarms health/checks/local-alarms health/checks/virtual-hosts
            management    | -             | GET health/checks/is-in-service health/checks/ready-to-serve-clients
            management    | -             | GET health/checks/port-listener/{port} health/checks/protocol-listener/{protocols}
            management    | -             | GET health/checks/certificate-expiration/{within}/{unit}
            management    | -             | GET health/checks/below-node-connection-limit
            management    | -             | GET health/checks/node-is-quorum-critical cluster/nodes/{name}/can-stop
            management    | -             | POST,DELETE session
            management    | administrator | GET topology/{vhost}
            management    | monitoring    | GET vhost-limits/{vhost} consumers/{vhost} doctor/{vhost}
            management    | administrator | GET vhosts/{vhost}/connections vhosts/{vhost}/channels
            management    | administrator | GET policies/{vhost} operator-policies/{vhost} shovels/{vhost} federation-links/{vhost}
            management    | administrator | GET exchanges/{vhost} exchanges/{vhost}/{name}
            management    | administrator | GET exchanges/{vhost}/{name}/bindings/source exchanges/{vhost}/{name}/bindings/destination
            management    | administrator | GET queues/{vhost} queues/{vhost}/{name} queues/{vhost}/{name}/bindings
            management    | administrator | GET bindings/{vhost} bindings/{vhost}/e/{source}/{type}/{destination}
            management    | administrator | GET bindings/{vhost}/e/{source}/{type}/{destination}/{key}
            management    | nobody        | GET aliveness-test/{vhost}
            management    | nobody        | PUT,DELETE exchanges/{vhost}/{name} queues/{vhost}/{name}
            management    | nobody        | POST exchanges/{vhost}/{name}/publish queues/{vhost}/{name}/get
            management    | nobody        | DELETE queues/{vhost}/{name}/contents
            management    | nobody        | POST bindings/{vhost}/e/{source}/{type}/{destination}
            management    | nobody        | DELETE bindings/{vhost}/e/{source}/{type}/{destination}/{key}
            management    | nobody        | GET queues/{vhost}/{name}/messages
            management    | nobody        | POST queues/{vhost}/{name}/move queues/{vhost}/{name}/redrive exchanges/{vhost}/{name}/explain
            management    | nobody        | PUT,DELETE queues/{vhost}/{name}/pause
            policymaker   | -             | GET parameters parameters/{component} global-parameters
            policymaker   | -             | GET,PUT,DELETE global-parameters/{name}
            policymaker   | administrator | GET parameters/{component}/{vhost}
            policymaker   | administrator | GET,PUT,DELETE policies/{vhost}/{name} parameters/{component}/{vhost}/{name}
            monitoring    | -             | GET cluster nodes nodes/{name} connections/username/{user}
            administrator | -             | GET users users/without-permissions auth/hash_password/{password}
            administrator | -             | GET permissions topic-permissions users/{user}/permissions users/{user}/topic-permissions
            administrator | -             | GET,PUT,DELETE users/{user}
            administrator | -             | POST users/bulk-delete
            administrator | -             | PUT,DELETE user-limits/{user}/{limit}
            administrator | -             | PUT cluster-name feature-flags/{name}/enable
            administrator | -             | DELETE connections/username/{user}
            administrator | administrator | GET vhosts/{vhost}/permissions vhosts/{vhost}/topic-permissions
            administrator | administrator | GET,PUT,DELETE vhosts/{vhost} operator-policies/{vhost}/{name}
            administrator | administrator | GET,PUT,DELETE permissions/{vhost}/{user} topic-permissions/{vhost}/{user}
            administrator | administrator | DELETE topic-permissions/{vhost}/{user}/{exchange}
            administrator | administrator | PUT,DELETE vhost-limits/{vhost}/{limit}
            administrator | administrator | GET,POST definitions/{vhost}
            administrator | -             | GET,POST definitions
            administrator | -             | GET backup
            administrator | nobody        | POST,DELETE live-traces/{vhost}/{name}
            administrator | -             | POST cluster/nodes
            administrator | -             | DELETE cluster/nodes/{name}
            administrator | -             | PUT,DELETE cluster/nodes/{name}/drain
            """;

    private static final List<String> TAGS = List.of("", "management", "policymaker", "monitoring", "administrator");
    private static final String VHOST = "theirs";

    private record Rule(String tag, String tagForOutsiders) {}

    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    private final Map<Route, Rule> rules = new HashMap<>();
    private final Map<String, Http> members = new HashMap<>();
    private final Map<String, Http> outsiders = new HashMap<>();
    private Client client;
    private Http admin;

    @BeforeAll
    void start() throws Exception {
        for (String line : RULES.lines().toList()) {
            String[] cells = line.split(" +\\| ", -1);
            List<String> words = List.of(cells[2].split(" ", -1));
            for (String method : words.get(0).split(",", -1)) {
                words.stream()
                        .skip(1)
                        .forEach(path -> rules.put(new Route(method, path), new Rule(cells[0], cells[1])));
            }
        }
        client = broker.start();
        admin = broker.http();
        for (String tag : TAGS) {
            members.put(tag, admin.user(tag));
            outsiders.put(tag, admin.user(tag, "/"));
        }
    }

    /** One of the routes deletes it. */
    @BeforeEach
    void provideTheVhost() {
        if (admin.send("PUT", "vhosts/" + VHOST, "{}").status() == 201) {
            members.values()
                    .forEach(member -> admin.put(
                            "permissions/" + VHOST + "/" + member.name(),
                            json("{configure: '.*', write: '.*', read: '.*'}")));
        }
    }

    @AfterAll
    void nothingFailedBehindAnAnswer() throws IOException {
        assertThat(broker.log()).noneMatch(line -> line.contains("ERROR"));
    }

    @Test
    void theTableHasEveryRoute() {
        assertThat(rules.keySet()).containsExactlyInAnyOrderElementsOf(Route.ALL);
    }

    @Test
    void theOpenApiDocumentHasEveryRoute() throws Exception {
        JsonNode paths = new YAMLMapper()
                .readTree(admin.send("GET", "openapi.yaml", null).text())
                .get("paths");
        Stream<Route> described = paths.propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .filter(operation -> operation.getValue().has("responses"))
                        .map(operation -> new Route(
                                operation.getKey().toUpperCase(Locale.ROOT),
                                path.getKey().substring(1))));
        assertThat(described).containsExactlyInAnyOrderElementsOf(Route.ALL);
    }

    @ParameterizedTest
    @FieldSource("quarry.blackbox.Route#ALL")
    void aRouteAdmitsExactlyWhomItsRuleNames(Route route) {
        assertThat(rules).containsKey(route);
        Rule rule = rules.get(route);
        assertThat(admits(route, admin.anonymous())).as("an anonymous caller").isFalse();
        for (String tag : TAGS) {
            assertThat(admits(route, members.get(tag)))
                    .as("a member tagged '%s'", tag)
                    .isEqualTo(includes(tag, rule.tag));
            if (route.method().equals("DELETE")) {
                provideTheVhost();
            }
            boolean reaches = !route.path().contains("{vhost}") || includes(tag, rule.tagForOutsiders);
            assertThat(admits(route, outsiders.get(tag)))
                    .as("another vhost's user tagged '%s'", tag)
                    .isEqualTo(includes(tag, rule.tag) && reaches);
        }
    }

    private static boolean includes(String tag, String needed) {
        return !tag.isEmpty()
                && !needed.equals("nobody")
                && (tag.equals(needed) || tag.equals("administrator") || needed.equals("management"));
    }

    /** Nothing has the names in the path, and the body is no JSON, so whoever is admitted changes next to nothing. */
    private static boolean admits(Route route, Http caller) {
        String path =
                route.path().replace("{vhost}", VHOST).replace("{type}", "q").replaceAll("\\{\\w+}", "absent");
        Http.Answer answer = caller.send(route.method(), path, route.method().startsWith("P") ? "?" : null);
        assertThat(answer.status()).as(answer.text()).isIn(200, 204, 400, 401, 404, 503);
        return answer.status() != 401;
    }

    @ParameterizedTest
    @ValueSource(strings = {"management", "policymaker"})
    void listsShowNothingOfAnotherVhost(String tag) throws Exception {
        Http member = members.get("management");
        Channel channel = member.connect(client, VHOST).createChannel();
        channel.queueDeclare("secret", false, true, false, Map.of("x-dead-letter-exchange", "missing"));
        channel.queueBind("secret", "amq.topic", "#");
        Inbox.consume(channel, "secret");
        admin.put("policies/" + VHOST + "/secret", json("{pattern: 'x', definition: {'max-length': 1}}"));
        admin.put("operator-policies/" + VHOST + "/secret", json("{pattern: 'x', definition: {'max-length': 1}}"));
        admin.put("vhost-limits/" + VHOST + "/max-queues", json("{value: 9}"));
        admin.put("user-limits/" + member.name() + "/max-channels", json("{value: 9}"));

        Function<Http, List<String>> revealing = caller -> Route.ALL.stream()
                .filter(route -> route.method().equals("GET") && !route.path().contains("{"))
                .map(Route::path)
                .filter(path -> Stream.of(VHOST, member.name())
                        .anyMatch(caller.send("GET", path, null).text()::contains))
                .toList();
        assertThat(revealing.apply(admin))
                .contains("vhosts", "queues", "exchanges", "bindings", "connections", "channels", "consumers")
                .contains("policies", "operator-policies", "parameters", "vhost-limits", "user-limits", "doctor");
        assertThat(revealing.apply(outsiders.get(tag))).isEmpty();
        assertThat(outsiders
                        .get(tag)
                        .get("overview")
                        .at("/object_totals/consumers")
                        .asInt())
                .isZero();
        assertThat(outsiders.get(tag).get("queues?page=1").get("total_count").asInt())
                .isZero();
        channel.getConnection().close();
    }

    @Test
    void aConnectionIsSeenByItsUserAndMonitorsAndClosedByItsUserAndAdministrators() throws Exception {
        Http owner = members.get("management");
        Connection connection = owner.connect(client, VHOST);
        connection.createChannel();
        String name =
                owner.get("connections/username/" + owner.name()).at("/0/name").asText();
        String path = Http.path("connections", name);
        for (String detail : List.of(path, path + "/channels", Http.path("channels", name + " (1)"))) {
            assertThat(owner.status("GET", detail)).isEqualTo(200);
            assertThat(outsiders.get("monitoring").status("GET", detail)).isEqualTo(200);
            assertThat(members.get("policymaker").status("GET", detail)).isEqualTo(401);
        }
        assertThat(members.get("monitoring").status("DELETE", path)).isEqualTo(401);
        assertThat(connection.isOpen()).isTrue();

        assertThat(owner.send("DELETE", path, null, "X-Reason", "moving house").status())
                .isEqualTo(204);
        eventually().until(() -> !connection.isOpen());
        assertThat(Refusal.behind(connection.getCloseReason()).text()).isEqualTo("CONNECTION_FORCED - moving house");
    }

    @Test
    void aPolicymakerCannotLiftLimitsOrOperatorPoliciesAsParameters() {
        Http policymaker = members.get("policymaker");
        Map<String, JsonNode> parameters = Map.of(
                "parameters/vhost-limits/" + VHOST + "/limits", json("{value: {'max-queues': 9}}"),
                "parameters/operator_policy/" + VHOST + "/cap",
                        json("{value: {pattern: 'x', definition: {'max-length': 1}}}"));
        parameters.forEach((path, body) -> {
            admin.put(path, body);
            assertThat(policymaker.send("PUT", path, body).status()).isEqualTo(401);
            assertThat(policymaker.status("DELETE", path)).isEqualTo(401);
            assertThat(admin.status("DELETE", path)).isEqualTo(204);
            assertThat(admin.status("GET", path)).isEqualTo(404);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PUT    | queues/theirs/new                 | {}                                                        | configure
            DELETE | queues/theirs/kept                | {}                                                        | configure
            DELETE | queues/theirs/kept/contents       | {}                                                        | read
            POST   | queues/theirs/kept/get            | {count: 1, ackmode: "ack_requeue_false", encoding: "auto"} | read
            PUT    | exchanges/theirs/new              | {}                                                        | configure
            POST   | exchanges/theirs/amq.topic/publish | {routing_key: "", payload: "", payload_encoding: "string"} | write
            GET    | queues/theirs/kept/messages       | {}                                                        | read
            PUT    | queues/theirs/kept/pause          | {}                                                        | configure
            POST   | bindings/theirs/e/amq.topic/q/kept | {}                                                       | write
            """)
    void evenAnAdministratorNeedsThePermission(String method, String path, String body, String right) {
        admin.put("queues/" + VHOST + "/kept", "{}");
        Http limited = admin.user("administrator");
        admin.put("permissions/" + VHOST + "/" + limited.name(), json("{configure: '', write: '', read: ''}"));
        Http.Answer answer = limited.send(method, path, json(body));
        assertThat(answer.status()).isEqualTo(401);
        assertThat(answer.reason()).startsWith(right + " access to");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            Origin,         https://elsewhere.example, 403
            Origin,         null,                      403
            Origin,         http://127.0.0.1:1,        403
            Sec-Fetch-Site, cross-site,                403
            Sec-Fetch-Site, same-site,                 403
            Sec-Fetch-Site, same-origin,               201
            Origin,         SELF,                      201
            """)
    void aBrowsersLoginServesOnlyTheBrokersOwnPages(String header, String value, int status) {
        String path = "queues/" + VHOST + "/" + UUID.randomUUID();
        Http.Answer answer = admin.send(
                "PUT", path, "{}", header, value.replace("SELF", admin.server().toString()));
        assertThat(answer.status()).isEqualTo(status);
        assertThat(admin.status("DELETE", path)).isEqualTo(status == 201 ? 204 : 404);
    }

    @Test
    void aLoginMayHaveAnyCharactersAndARefusalTellsNothing() {
        admin.put(Http.path("users", "管理员"), json("{password: 'a:b 密码', tags: 'management'}"));
        assertThat(admin.as("管理员", "a:b 密码").get("whoami").get("name").asText()).isEqualTo("管理员");

        Http.Answer wrongPassword = admin.as("管理员", "a").send("GET", "whoami", null);
        assertThat(wrongPassword.status()).isEqualTo(401);
        assertThat(admin.as("stranger", "a").send("GET", "whoami", null).text()).isEqualTo(wrongPassword.text());
        for (String header : List.of("Basic", "Basic !", "Basic Z3Vlc3Q=", "Bearer Z3Vlc3Q6Z3Vlc3Q=")) {
            assertThat(admin.send("GET", "whoami", null, "Authorization", header)
                            .text())
                    .isEqualTo(wrongPassword.text());
        }
    }
}
