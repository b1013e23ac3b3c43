package quarry.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.broker.report.Metric;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.topology.Change;
import quarry.topology.NamePattern;
import quarry.topology.Policy;

class LivePoliciesTest {
    @TempDir
    Path folder;

    private EmbeddedBroker node;
    private Channel channel;

    @BeforeEach
    void start() throws Exception {
        node = new EmbeddedBroker(folder);
        channel = node.connect().createChannel();
        channel.confirmSelect();
    }

    @AfterEach
    void stop() {
        node.close();
    }

    @Test
    void aPolicyShortensALiveQueueAndDeadLettersTheExcess() throws Exception {
        declare("orders", Map.of(), "a", "b", "c");
        declare("dead", Map.of());

        put(
                Policy.Kind.USER,
                "^orders$",
                table("max-length", 1)
                        .with("dead-letter-exchange", FieldValue.of(""))
                        .with("dead-letter-routing-key", FieldValue.of("dead")));

        await().until(() -> channel.messageCount("dead") == 2);
        assertThat(drain("dead")).containsExactly("a", "b");
        assertThat(drain("orders")).containsExactly("c");
    }

    @Test
    void aTimeToLiveFromAPolicyReachesMessagesThatAreAlreadyQueued() throws Exception {
        declare("orders", Map.of(), "old");
        declare("other", Map.of(), "kept");

        put(Policy.Kind.USER, "^(?!other)", table("message-ttl", 1));

        await().until(() -> channel.messageCount("orders") == 0);
        assertThat(drain("other")).containsExactly("kept");
    }

    @Test
    void anOperatorPolicyCapsAnArgumentUntilItIsDeletedAndSurvivesARestart() throws Exception {
        put(Policy.Kind.OPERATOR, "", table("max-length", 2));
        stop();
        start();

        declare("orders", Map.of("x-max-length", 3), "a", "b", "c", "d");
        assertThat(drain("orders")).containsExactly("c", "d");

        EmbeddedBroker.await(node.broker.change(new Change.DeletePolicy("/", Policy.Kind.OPERATOR, "test"), "guest"));
        declare("orders", Map.of("x-max-length", 3), "a", "b", "c", "d");
        assertThat(drain("orders")).containsExactly("b", "c", "d");
    }

    @Test
    void deduplicationAndRetryCanBeSwitchedOnByPolicy() throws Exception {
        declare("orders", Map.of());
        put(
                Policy.Kind.USER,
                "",
                table("delayed-retry-min", 600_000)
                        .with("delayed-retry-type", FieldValue.of("all"))
                        .with("message-deduplication", FieldValue.of(true)));

        for (int copy = 0; copy < 2; copy++) {
            channel.basicPublish(
                    "",
                    "orders",
                    MessageProperties.PERSISTENT_BASIC.builder().messageId("1").build(),
                    new byte[0]);
        }
        channel.waitForConfirmsOrDie(10_000);
        assertThat(channel.messageCount("orders")).isEqualTo(1);

        channel.basicReject(channel.basicGet("orders", false).getEnvelope().getDeliveryTag(), true);
        assertThat(channel.messageCount("orders")).isZero();
        await().until(() -> node.broker.total(Metric.MESSAGES_POSTPONED) == 1);
    }

    @Test
    void anExpiryPolicyDeletesAQueueOnceItHasBeenUnusedForThatLong() throws Exception {
        declare("orders", Map.of());

        put(Policy.Kind.USER, "", table("expires", 50));

        await().until(() -> node.broker.total(Metric.QUEUES) == 0);
        assertThatThrownBy(() -> channel.messageCount("orders")).isInstanceOf(IOException.class);
    }

    @Test
    void aPolicyGivesAnExchangeItsAlternate() throws Exception {
        declare("rest", Map.of());
        channel.queueBind("rest", "amq.fanout", "");
        channel.exchangeDeclare("events", "direct");

        put(Policy.Kind.USER, "^events$", FieldTable.EMPTY.with("alternate-exchange", FieldValue.of("amq.fanout")));
        channel.basicPublish("events", "unbound", null, "lost".getBytes(UTF_8));

        assertThat(drain("rest")).containsExactly("lost");
    }

    private static FieldTable table(String key, long value) {
        return FieldTable.EMPTY.with(key, FieldValue.of(value));
    }

    private void put(Policy.Kind kind, String pattern, FieldTable definition) {
        Policy policy = new Policy(kind, "test", new NamePattern(pattern), Policy.Scope.ALL, 0, definition);
        EmbeddedBroker.await(node.broker.change(new Change.PutPolicy("/", policy), "guest"));
    }

    private void declare(String queue, Map<String, Object> arguments, String... bodies) throws Exception {
        channel.queueDeclare(queue, true, false, false, arguments);
        for (String body : bodies) {
            channel.basicPublish("", queue, MessageProperties.PERSISTENT_BASIC, body.getBytes(UTF_8));
        }
        channel.waitForConfirmsOrDie(10_000);
    }

    private List<String> drain(String queue) throws IOException {
        List<String> bodies = new ArrayList<>();
        for (GetResponse got = channel.basicGet(queue, true); got != null; got = channel.basicGet(queue, true)) {
            bodies.add(new String(got.getBody(), UTF_8));
        }
        return bodies;
    }
}
