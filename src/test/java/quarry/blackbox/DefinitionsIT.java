package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.blackbox.Http.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BlackBox
@QuarryOnly
class DefinitionsIT {
    private static final String ORDERS = """
            exchanges:
              - {name: events, type: topic}
            queues:
              - name: orders
            bindings:
              - {source: events, destination: orders, routing_key: "order.#"}
            """;

    private static final String FORM = "multipart/form-data; boundary=cut";

    private static Http.Answer postYaml(Http http, String path, String yaml) {
        return http.send("POST", path, yaml, "Content-Type", "application/yaml");
    }

    private static String part(String file, String content) {
        return "--cut\r\nContent-Disposition: form-data; name=\"file\"; filename=\"%s\"\r\n\r\n%s\r\n"
                .formatted(file, content);
    }

    @Test
    void aYamlExportOfOneVhostRoutesInAnother(Http http, Client client) throws Exception {
        String source = http.vhost();
        String target = http.vhost();
        assertThat(postYaml(http, "definitions/" + source, ORDERS).status()).isEqualTo(204);

        Http.Answer export = http.send("GET", "definitions/" + source, null, "Accept", "application/yaml");
        assertThat(export.text()).contains("- name: \"orders\"");
        assertThat(postYaml(http, "definitions/" + target, export.text()).status())
                .isEqualTo(204);

        Connection connection = http.connect(client, target);
        Channel channel = connection.createChannel();
        channel.confirmSelect();
        channel.basicPublish("events", "order.new", null, new byte[1]);
        channel.waitForConfirmsOrDie();
        assertThat(channel.messageCount("orders")).isEqualTo(1);
    }

    @Test
    void aFaultInTheLastEntryLeavesEverythingAsItWas(Http http) {
        String path = "definitions/" + http.vhost();
        JsonNode before = http.get(path);

        Http.Answer answer = postYaml(http, path, ORDERS + "  - {source: events, destination: absent}\n");

        assertThat(answer.status()).isEqualTo(400);
        assertThat(answer.reason()).startsWith("line 7: binding 'events -> absent'");
        assertThat(answer.json().at("/errors/0/line").intValue()).isEqualTo(7);
        assertThat(http.get(path)).isEqualTo(before);
    }

    @Test
    void aDryRunShowsTheDifferenceAndChangesNothing(Http http) {
        String vhost = http.vhost();
        String path = "definitions/" + vhost;
        http.post(path, json("{queues: [{name: 'orders'}], exchanges: [{name: 'events', type: 'topic'}]}"));
        JsonNode before = http.get(path);

        assertThat(postYaml(http, path + "?dry_run=true", ORDERS).json()).isEqualTo(json("""
                {changes: [{section: 'bindings', vhost: '%s', name: 'events -> orders (order.#)', action: 'create'}],
                 unchanged: 2, unsupported: [], ignored: []}""", vhost));
        assertThat(http.get(path)).isEqualTo(before);
    }

    @Test
    void aShovelStopsAnImportUnlessItIsSkipped(Http http) {
        String path = "definitions/" + http.vhost();
        String file = ORDERS + "parameters: [{component: shovel, name: copy, value: {}}]";

        Http.Answer refused = postYaml(http, path, file);
        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.reason()).endsWith("shovels are not supported");
        assertThat(http.get(path).get("queues")).isEmpty();

        Http.Answer skipped = postYaml(http, path + "?skip_unsupported=true", file);
        assertThat(skipped.status()).isEqualTo(200);
        assertThat(skipped.json().get("unsupported"))
                .hasSize(1)
                .isEqualTo(refused.json().get("unsupported"));
        assertThat(http.get(path).get("queues")).hasSize(1);
    }

    @Test
    void theFilesOfAFormAreOneImport(Http http) {
        String path = "definitions/" + http.vhost();
        String binding = part("a.json", "{\"bindings\": [{\"source\": \"amq.topic\", \"destination\": \"orders\"}]}");
        String both = binding + part("b.yaml", ORDERS) + "--cut--\r\n";

        assertThat(http.send("POST", path, binding + "--cut--\r\n", "Content-Type", FORM)
                        .reason())
                .startsWith("a.json, line 1: binding");
        assertThat(http.send("POST", path, both, "Content-Type", FORM).status()).isEqualTo(204);
        assertThat(http.get(path).get("bindings")).hasSize(2);
    }

    @Test
    void aBodyThatCannotBeReadChangesNothing(Http http) {
        String path = "definitions/" + http.vhost();
        String whole = part("a.yaml", ORDERS);
        String second = part("b.yaml", "queues: []");

        for (String form : List.of(
                "",
                "junk",
                whole.replace("name=\"file\"", "name") + "--cut--\r\n",
                "--cut--\r\n",
                whole,
                whole + second,
                whole + "--cut\r\n",
                whole + second.substring(0, 30))) {
            assertThat(http.send("POST", path, form, "Content-Type", FORM).status())
                    .as(form)
                    .isEqualTo(400);
        }
        assertThat(http.send("POST", path, whole, "Content-Type", "multipart/form-data")
                        .status())
                .isEqualTo(400);
        assertThat(http.send("POST", path, ORDERS, "Content-Type", "text/html").status())
                .isEqualTo(415);
        assertThat(http.send("POST", path, ORDERS).reason()).startsWith("line 1: not valid JSON");
        assertThat(http.get(path).get("queues")).isEmpty();
    }

    @Test
    void filesAreAppliedAtStartOnlyWhenTheyHaveChanged(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("users.yaml");
        String users = "users:\n  - {name: admin, password: first, tags: administrator}\n";
        try (var broker = new BrokerProcess()) {
            broker.set("QUARRY_DEFINITIONS", folder);
            Http first = broker.http().as("admin", "first");
            Http second = broker.http().as("admin", "second");

            Files.writeString(file, "vhosts: [{name: early}]\nqueues:\n  - {vhost: absent, name: q}\n");
            assertThatThrownBy(broker::start).hasMessageContaining("running");
            assertThat(broker.log())
                    .containsExactly("quarry: QUARRY_DEFINITIONS: " + file
                            + ", line 3: queue 'q' in vhost 'absent': no vhost 'absent'");

            Files.writeString(file, users);
            assertThatThrownBy(broker::start)
                    .as("the login of the default user")
                    .isInstanceOf(AuthenticationFailureException.class);
            assertThat(first.get("definitions").get("vhosts").findValuesAsText("name"))
                    .containsExactly("/");
            first.post("definitions", json("""
                    {users: [{name: 'admin', password: 'second'}, {name: 'guest', password: 'guest'}],
                     permissions: [{vhost: '/', user: 'guest', configure: '', write: '', read: ''}]}"""));

            broker.killAndRestart();
            assertThat(second.get("definitions").get("global_parameters")).isEmpty();

            Files.writeString(file, users + "vhosts: [{name: late}]\n");
            broker.restart();
            assertThat(first.get("definitions").get("vhosts").findValuesAsText("name"))
                    .containsExactly("/", "late");
        }
    }
}
