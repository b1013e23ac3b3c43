package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quarry.ctl.Ctl;

/** Queues, connections and policies through {@code quarry ctl}, and the formats of its lists. */
@BlackBox
@QuarryOnly
class CtlQueuesIT {
    @RegisterExtension
    final CtlVhost vhost = new CtlVhost();

    private Ctl ctl;
    private Client client;

    @BeforeEach
    void useTheVhost() {
        ctl = vhost.ctl;
        client = vhost.client;
    }

    @Test
    void listHasRabbitmqctlsLinesInEachFormat() throws Exception {
        declare("订单", "a", "b");
        declare("say \"hi\"");
        Ctl loud = vhost.plain.withOptions("--vhost=" + vhost.name);

        assertThat(loud.ok("list_queues"))
                .containsExactly(
                        "Timeout: 60.0 seconds ...",
                        "Listing queues for vhost " + vhost.name + " ...",
                        "name\tmessages",
                        "say \"hi\"\t0",
                        "订单\t2");
        assertThat(loud.ok("list_queues", "-q", "messages,durable"))
                .containsExactly("messages\tdurable", "0\ttrue", "2\ttrue");
        assertThat(loud.ok("--no-table-headers", "list_queues", "messages"))
                .endsWith("0", "2")
                .hasSize(4);
        assertThat(loud.ok("list_queues", "--formatter", "csv"))
                .containsExactly("\"name\",\"messages\"", "\"say \"\"hi\"\"\",\"0\"", "\"订单\",\"2\"");
        assertThat(loud.ok("list_queues", "--formatter=json"))
                .containsExactly(
                        "[", "{\"name\":\"say \\\"hi\\\"\",\"messages\":0}", ",{\"name\":\"订单\",\"messages\":2}", "]");
        assertThat(loud.ok("-q", "--formatter", "pretty_table", "list_queues"))
                .containsExactly(
                        "┌──────────┬──────────┐",
                        "│ name     │ messages │",
                        "├──────────┼──────────┤",
                        "│ say \"hi\" │ 0        │",
                        "│ 订单     │ 2        │",
                        "└──────────┴──────────┘");
    }

    @Test
    void emptyListHasNoHeaderButIsStillJson() throws Exception {
        assertThat(vhost.plain.ok("-q", "list_queues", "-p", vhost.name)).isEmpty();
        assertThat(ctl.json("list_queues").toString()).isEqualTo("[]");
    }

    @Test
    void controlCharactersStayTextAndJsonKeepsThem() throws Exception {
        String tag = "a\tb\nc\033[2J\u009b" + (char) 0x202e;
        client.channel().basicConsume(declare("q"), true, tag, (any, delivery) -> {}, any -> {});
        String shown = "a\\tb\\nc\\u001b[2J\\u009b\\u202e";

        assertThat(ctl.ok("list_consumers", "consumer_tag")).containsExactly(shown);
        assertThat(ctl.ok("list_consumers", "consumer_tag", "--formatter", "csv"))
                .containsExactly('"' + shown + '"');
        assertThat(ctl.json("list_consumers").at("/0/consumer_tag").asText()).isEqualTo(tag);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a/b", "100% %2F", "a+b c", ".", "..", "a;b?c#d", "队列", "{vhost} $1", "-x", "@file"})
    void oddNameReachesItsOwnQueue(String name) throws Exception {
        declare(name, "1");
        declare("contents", "1");
        declare("a", "1");

        vhost.plain.ok("purge_queue", "-p", vhost.name, "--", name);
        assertThat(ctl.ok("list_queues")).containsExactlyInAnyOrder(name + "\t0", "contents\t1", "a\t1");

        ctl.ok("delete_queue", "--", name);
        assertThat(ctl.ok("list_queues", "name")).containsExactlyInAnyOrder("contents", "a");
    }

    @Test
    void deletionKeepsToItsConditions() throws Exception {
        declare("full", "1");
        Inbox.consume(client.channel(), declare("used"));

        assertThat(ctl.fails(65, "delete_queue", "full", "--if-empty")).contains("not empty");
        assertThat(ctl.fails(65, "delete_queue", "used", "--if-unused")).contains("in use");
        ctl.ok("delete_queue", "full", "-u");
        ctl.ok("delete_queue", "used", "-e");
        assertThat(ctl.fails(65, "purge_queue", "full")).endsWith("no queue 'full' in vhost '" + vhost.name + "'");
    }

    @Test
    void topologyIsListedUnderRabbitmqctlsNames() throws Exception {
        Channel channel = client.channel();
        channel.exchangeDeclare("x", "topic", true, false, Map.of("alternate-exchange", "y"));
        channel.queueBind(declare("q", "1", "22"), "x", "k", Map.of("n", 1));
        channel.basicGet("q", false);

        assertThat(ctl.ok("list_exchanges")).contains("\tdirect", "x\ttopic");
        assertThat(ctl.ok("list_exchanges", "name", "arguments")).contains("x\t[{\"alternate-exchange\",\"y\"}]");
        assertThat(ctl.ok("list_bindings"))
                .containsExactlyInAnyOrder("\texchange\tq\tqueue\tq\t[]", "x\texchange\tq\tqueue\tk\t[{\"n\",1}]");
        assertThat(ctl.ok(
                        "list_queues", "messages_ready messages_unacknowledged message_bytes_ready type state policy"))
                .containsExactly("1\t1\t2\tclassic\trunning\t");
        assertThat(ctl.ok("list_queues", "--online", "name")).containsExactly("q");
        assertThat(ctl.ok("list_queues", "--local", "name")).containsExactly("q");
        assertThat(ctl.ok("list_queues", "--offline", "name")).isEmpty();
    }

    @Test
    void connectionIsClosedByThePidThatIsListed() throws Exception {
        Connection connection = client.connect();
        Channel channel = connection.createChannel();
        channel.basicQos(7);
        channel.basicConsume(
                channel.queueDeclare("q", true, false, false, null).getQueue(),
                false,
                "tag",
                (tag, delivery) -> {},
                tag -> {});
        String pid = own("list_connections", "pid").get(0);

        assertThat(ctl.ok("list_connections"))
                .anyMatch(row -> row.matches("\\Q" + vhost.user + "\\E\t127.0.0.1\t\\d+\trunning"));
        assertThat(ctl.ok("list_channels")).contains(pid + " (1)\t" + vhost.user + "\t1\t0");
        assertThat(own("list_channels", "connection")).containsExactly(pid);
        assertThat(ctl.ok("list_consumers")).containsExactly("q\t" + pid + " (1)\ttag\ttrue\t7\ttrue\t[]");

        ctl.ok("close_connection", pid, "go\r\naway");

        eventually().until(() -> !connection.isOpen());
        assertThat(connection.getCloseReason()).hasMessageContaining("go??away");
    }

    @Test
    void connectionsAreClosedByVhostUserOrNode() throws Exception {
        List<Connection> ofUser = List.of(client.connect(), client.connect(), client.connect());
        Connection other = client.connect(guest -> {
            guest.setUsername("guest");
            guest.setPassword("guest");
            guest.setVirtualHost("/");
        });

        ctl.ok("close_all_connections", "--limit", 2, "--per-connection-delay", 1, "some");
        eventually().until(() -> own("list_connections", "pid").size() == 1);
        assertThat(ctl.json("close_all_user_connections", vhost.user, "the rest")
                        .path("closed")
                        .asInt())
                .isOne();
        eventually().until(() -> ofUser.stream().noneMatch(Connection::isOpen));
        assertThat(other.createChannel().isOpen()).isTrue();

        ctl.ok("close_all_connections", "--global", "all");
        eventually().until(() -> !other.isOpen());
    }

    @Test
    void policiesReachTheirQueues() throws Exception {
        declare("q");

        ctl.ok("set_policy", "p/1", "^q", "{\"max-length\":3}", "--priority", -2, "--apply-to", "queues");
        ctl.ok("set_operator_policy", "cap", "", "{\"message-ttl\":1000}");
        assertThat(ctl.fails(65, "set_policy", "bad", "", "{\"max-lenght\":3}")).contains("max-lenght");

        assertThat(ctl.ok("list_policies")).containsExactly(vhost.name + "\tp/1\t^q\tqueues\t{\"max-length\":3}\t-2");
        assertThat(ctl.json("list_operator_policies").at("/0/definition").asText())
                .isEqualTo("{\"message-ttl\":1000}");
        JsonNode queue = ctl.json("list_queues", "policy", "operator_policy", "effective_policy_definition")
                .get(0);
        assertThat(queue.path("policy").asText()).isEqualTo("p/1");
        assertThat(queue.path("operator_policy").asText()).isEqualTo("cap");
        assertThat(queue.at("/effective_policy_definition/max-length").asInt()).isEqualTo(3);

        ctl.ok("clear_policy", "p/1");
        ctl.ok("clear_operator_policy", "cap");
        assertThat(ctl.fails(65, "clear_policy", "p/1")).contains("no policy 'p/1'");
        assertThat(ctl.ok("list_queues", "name", "policy", "operator_policy")).containsExactly("q\t\t");
    }

    @Test
    void parametersKeepTheirValues() {
        String value = "{\"list\":[1,2.5,true,\"队\"]}";

        ctl.ok("set_global_parameter", "my/note", value);
        ctl.ok("set_parameter", "vhost-limits", "limits", "{\"max-queues\":3}");
        assertThat(ctl.ok("list_global_parameters")).contains("my/note\t" + value);
        assertThat(ctl.ok("list_parameters")).containsExactly("vhost-limits\tlimits\t{\"max-queues\":3}");
        assertThat(ctl.ok("list_parameters", "-p", "/")).isEmpty();
        assertThat(ctl.fails(65, "set_parameter", "shovel", "s", "{}")).containsIgnoringCase("shovel");

        ctl.ok("clear_global_parameter", "my/note");
        ctl.ok("clear_parameter", "vhost-limits", "limits");
        assertThat(ctl.ok("list_global_parameters")).noneMatch(row -> row.startsWith("my/note"));
        assertThat(ctl.ok("list_parameters")).isEmpty();
    }

    private String declare(String queue, String... bodies) throws Exception {
        client.channel().queueDeclare(queue, true, false, false, null);
        client.publish("", queue, bodies);
        return queue;
    }

    /** One column of the rows that belong to this test's vhost. */
    private List<String> own(String verb, String column) {
        return ctl.ok(verb, "vhost", column).stream()
                .map(row -> row.split("\t", 2))
                .flatMap(cells -> cells[0].equals(vhost.name) ? Stream.of(cells[1]) : Stream.empty())
                .toList();
    }
}
