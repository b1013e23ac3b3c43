package quarry.definitions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.definitions.Sandbox.resource;
import static quarry.definitions.Sandbox.tree;
import static quarry.definitions.Sandbox.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quarry.topology.Limit;

class ImportTest {
    private final Sandbox broker = new Sandbox();

    private static List<String> linesAndReasons(JsonNode findings) {
        return findings.valueStream()
                .map(finding ->
                        finding.get("line") + " " + finding.get("reason").textValue())
                .toList();
    }

    /** The resource is what RabbitMQ 4.2.5 exported after it had been given shop.yaml. */
    @Test
    void aRealExportDefinesWhatItWasMadeFrom() {
        broker.load(resource("rabbitmq-4.2.5-export.json"));

        JsonNode report = tree(broker.prepare(resource("shop.yaml")).report());
        assertThat(report.get("changes")).isEmpty();
        assertThat(report.get("unchanged").intValue()).isEqualTo(19);
        assertThat(broker.export().get("global_parameters").findValuesAsText("name"))
                .containsExactly("cluster_tags", "shop-owner");
    }

    @Test
    void theShapesOfRabbitMq3Load() {
        Import prepared = broker.prepare(resource("rabbitmq-3-shape.json")).requireAllSupported();
        broker.apply(prepared);

        var accounts = broker.schema.accounts();
        assertThat(accounts.findUser("legacy-admin").tags()).containsExactly("administrator", "monitoring");
        assertThat(accounts.findUser("legacy-admin").hasPassword("tall tree".getBytes(UTF_8)))
                .isTrue();
        assertThat(accounts.findUser("legacy-app").hasPassword("short tree".getBytes(UTF_8)))
                .isTrue();
        assertThat(broker.schema.vhost("legacy").definition().description()).isEqualTo("Orders of 2020");
        assertThat(broker.schema.limits().get(Limit.VHOST_CONNECTIONS, "legacy"))
                .isEqualTo(100);
        assertThat(broker.export().get("queues").findValuesAsText("x-queue-type"))
                .containsExactly("classic", "quorum");
        assertThat(tree(prepared.report()).get("ignored").findValuesAsText("section"))
                .containsExactly("global_parameters", "queues", "exchanges", "bindings");
    }

    @Test
    void theReportTellsNewFromChangedFromUnchanged() {
        broker.load(yaml("users: [{name: same, password: a}, {name: other, password: a}, {name: capped}]"));

        Import prepared = broker.prepare(yaml("""
                users: [{name: same, password: a}, {name: other, password: b}, {name: capped, limits: {max-channels: 1}}]
                queues: [{vhost: /, name: q}]
                """));

        assertThat(tree(prepared.report())).isEqualTo(tree("""
                {"changes": [{"section": "users", "vhost": null, "name": "other", "action": "update"},
                             {"section": "users", "vhost": null, "name": "capped", "action": "update"},
                             {"section": "queues", "vhost": "/", "name": "q", "action": "create"}],
                 "unchanged": 1, "unsupported": [], "ignored": []}"""));
    }

    @Test
    void everyErrorIsListedButNotWhatFollowsFromOne() {
        ImportException refusal = broker.refusal(yaml("""
                bindings:
                  - {vhost: /, source: amq.topic, destination: absent}
                  - {vhost: /, source: amq.topic, destination: bad}
                queues:
                  - {vhost: /, name: good}
                  - {vhost: /, name: bad, durable: yes}
                """));

        assertThat(refusal)
                .hasMessage(
                        "line 2: binding 'amq.topic -> absent' in vhost '/': no queue 'absent' in vhost '/' (and 1 more)");
        assertThat(linesAndReasons(refusal.details().get("errors")))
                .containsExactly("2 no queue 'absent' in vhost '/'", "6 'durable' must be true or false");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            queues: [{name: q}]                                                  | 'vhost' is missing
            queues: [{name: q, vhost: nowhere}]                                  | no vhost 'nowhere'
            queues: [{name: q, vhost: /, arguments: {x-message-ttl: 1e3}}]       | invalid arg 'x-message-ttl'
            queues: [{name: q, vhost: /}, {name: q, vhost: /, durable: false}]   | inequivalent arg 'durable'
            queues: [{name: q, vhost: /, type: quorum, arguments: {x-queue-type: classic}}] | 'type' contradicts
            users: [{name: u, tags: a}, {name: u, tags: b}]                      | defined differently at line 1
            users: [{name: u, password: a, password_hash: b}]                    | cannot both be given
            users: [{name: u, hashing_algorithm: rot13}]                         | 'hashing_algorithm' must be one of
            users: [{name: u, limits: {max-queues: 1}}]                          | 'max-queues' is not one of the limits
            permissions: [{user: u, vhost: /, configure: a, write: a, read: a}]  | no user 'u'
            policies: [{name: p, vhost: /, pattern: (, definition: {expires: 1}}] | invalid pattern
            policies: [{name: p, vhost: /, pattern: a, definition: {expirse: 1}}] | 'expirse' in policy 'p'
            bindings: [{vhost: /, source: x, destination: q, destination_type: q}] | must be one of queue, exchange
            global_parameters: [{name: quarry.definitions-digest, value: a}]     | is reserved
            """)
    void aWrongEntryIsAnErrorEvenIfUnsupportedOnesAreSkipped(String file, String reason) {
        assertThatThrownBy(() -> broker.prepare(yaml(file))).hasMessageContainingAll("line 1: ", reason);
    }

    @Test
    void whatQuarryDoesNotRunIsReportedWithWhatNeedsIt() {
        Import prepared = broker.prepare(yaml("""
                parameters:
                  - {vhost: /, component: shovel, name: s, value: {src-uri: "amqp://u:hunter2@host"}}
                  - {vhost: /, component: federation-upstream, name: f, value: {}}
                policies:
                  - {vhost: /, name: f, pattern: a, definition: {federation-upstream-set: all}}
                  - {vhost: /, name: s, pattern: a, apply-to: streams, definition: {max-length-bytes: 1}}
                exchanges:
                  - {vhost: /, name: x, type: x-random}
                queues:
                  - {vhost: /, name: log, arguments: {x-queue-type: stream}}
                  - {vhost: /, name: typo, durabel: false}
                  - {vhost: /, name: fine}
                bindings:
                  - {vhost: /, source: amq.topic, destination: log}
                  - {vhost: /, source: x, destination: fine}
                  - {vhost: /, source: amq.rabbitmq.log, destination: fine}
                qeueus:
                  - {name: lost}
                vhosts:
                  - {name: v, metadata: {descripton: a}}
                """));

        assertThat(linesAndReasons(tree(prepared.report()).get("unsupported")))
                .containsExactly(
                        "2 shovels are not supported",
                        "3 federation is not supported",
                        "5 the policy key 'federation-upstream-set' is not supported",
                        "6 streams are not supported",
                        "8 unknown exchange type 'x-random'",
                        "10 streams are not supported",
                        "11 unknown field 'durabel'",
                        "14 it needs queue 'log' in vhost '/', which is left out",
                        "15 it needs exchange 'x' in vhost '/', which is left out",
                        "16 no exchange 'amq.rabbitmq.log' in vhost '/'",
                        "18 unknown section",
                        "20 unknown field 'metadata.descripton'");
        assertThatThrownBy(prepared::requireAllSupported)
                .hasMessage("line 2: parameter 'shovel/s' in vhost '/': shovels are not supported (and 11 more)");
        assertThat(broker.apply(prepared).export().get("queues").findValuesAsText("name"))
                .containsExactly("fine");
    }

    @Test
    void anImportIntoOneVhostTouchesNothingElse() {
        broker.load(yaml("vhosts: [{name: target}]"));
        JsonNode before = broker.export();

        Import prepared = broker.prepareIn("target", yaml("""
                users: [{name: intruder, tags: administrator}]
                vhosts: [{name: new}]
                global_parameters: [{name: cluster_name, value: mine}]
                permissions: [{vhost: /, user: intruder, configure: .*, write: .*, read: .*}]
                queues: [{vhost: /, name: q}]
                limits: {max-queues: 7}
                """));
        JsonNode after = broker.apply(prepared).export();

        assertThat(tree(prepared.report()).get("unsupported")).hasSize(4);
        assertThat(List.of("users", "vhosts", "global_parameters", "permissions"))
                .allSatisfy(section -> assertThat(after.get(section)).isEqualTo(before.get(section)));
        assertThat(after.get("queues").findValuesAsText("vhost")).containsExactly("target");
        assertThat(broker.schema.limits().get(Limit.VHOST_QUEUES, "target")).isEqualTo(7);
    }

    @Test
    void theImporterIsLetIntoNewVhostsUnlessTheFileSaysOtherwise() {
        broker.load(yaml("users: [{name: admin}]"));

        broker.apply(Import.intoBroker(List.of(yaml("""
                vhosts: [{name: /}, {name: open}, {name: shut}]
                permissions: [{vhost: shut, user: admin, configure: "", write: "", read: ""}]
                """)), "admin", broker.schema));

        JsonNode permissions = broker.export().get("permissions");
        assertThat(permissions.findValuesAsText("vhost")).containsExactly("open", "shut");
        assertThat(permissions.findValuesAsText("read")).containsExactly(".*", "");
    }

    @Test
    void severalVhostsAreNotMergedIntoOne() {
        assertThatThrownBy(() -> broker.loadIn(yaml("queues: [{vhost: a, name: q}, {vhost: b, name: r}]")))
                .hasMessageContaining("it is from vhost 'b' and earlier entries are from 'a'");
    }
}
