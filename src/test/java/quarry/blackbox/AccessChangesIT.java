package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Http.json;
import static quarry.blackbox.Http.path;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.ShutdownNotifier;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator changes through the HTTP API, as clients that are connected already feel it. */
@BlackBox
@QuarryOnly("RabbitMQ lets running consumers go on")
class AccessChangesIT {
    private Http admin;
    private Client client;
    private String vhost;
    private Http user;
    private Connection connection;
    private Channel channel;

    @BeforeEach
    void connect(Http guest, Client amqp) throws Exception {
        admin = guest;
        client = amqp;
        vhost = admin.vhost();
        user = admin.user("", vhost);
        connection = user.connect(client, vhost);
        channel = connection.createChannel();
        channel.confirmSelect();
        channel.queueDeclare("q", true, false, false, null);
        channel.queueBind("q", "amq.topic", "#");
    }

    private void permit(String configure, String write, String read) {
        admin.put(
                path("permissions", vhost, user.name()), Map.of("configure", configure, "write", write, "read", read));
    }

    private void publish(String key) throws Exception {
        channel.basicPublish("amq.topic", key, null, key.getBytes(UTF_8));
        channel.waitForConfirmsOrDie(Client.PATIENCE.toMillis());
    }

    private static Refusal refusalOf(ThrowingCallable call) {
        return Refusal.behind(catchThrowable(call));
    }

    private static Refusal closeOf(ShutdownNotifier closing) {
        eventually().until(() -> !closing.isOpen());
        return Refusal.behind(closing.getCloseReason());
    }

    private void awaitReady(int count) {
        eventually()
                .untilAsserted(() -> assertThat(
                                admin.get(path("queues", vhost, "q") + "?columns=messages,messages_ready,consumers"))
                        .isEqualTo(json("{messages: %d, messages_ready: %d, consumers: 0}", count, count)));
    }

    @Test
    void theNextPublishAfterWriteIsTakenAwayIsRefused() throws Exception {
        publish("before");
        permit(".*", "", ".*");
        assertThat(refusalOf(() -> publish("after")).text())
                .startsWith("ACCESS_REFUSED - write access to exchange 'amq.topic'");
        awaitReady(1);
    }

    @Test
    void aNewTopicPermissionAppliesToAKeyThatWasJustUsed() throws Exception {
        publish("private");
        admin.put(
                path("topic-permissions", vhost, user.name()),
                json("{exchange: 'amq.topic', write: '^public', read: '.*'}"));
        publish("public");
        assertThat(refusalOf(() -> publish("private")).text()).contains("access to topic 'private'");
        awaitReady(2);
    }

    @Test
    void aConsumerStopsWhenReadIsTakenAwayAndOthersGoOn() throws Exception {
        Channel other = connection.createChannel();
        Inbox stillAllowed = Inbox.consume(
                other, other.queueDeclare("other", true, false, false, null).getQueue());
        publish("held");
        Inbox.consume(channel, "q").take();

        permit(".*", ".*", "^other$");
        assertThat(closeOf(channel).text()).startsWith("ACCESS_REFUSED - read access to queue 'q'");
        awaitReady(1);
        other.basicPublish("", "other", null, "more".getBytes(UTF_8));
        assertThat(stillAllowed.take(1)).containsExactly("more");
    }

    @ParameterizedTest
    @CsvSource({"permissions/VHOST/USER, refused for user", "users/USER, is deleted"})
    void whoeverLosesAccessIsDisconnectedAndGivesBackWhatTheyHeld(String deleted, String reason) throws Exception {
        publish("held");
        Inbox.consume(channel, "q").take();
        admin.delete(deleted.replace("VHOST", vhost).replace("USER", user.name()));

        assertThat(closeOf(connection).text()).startsWith("CONNECTION_FORCED").contains(reason);
        awaitReady(1);
        assertThatThrownBy(() -> user.connect(client, vhost)).isInstanceOf(IOException.class);
    }

    @Test
    void aDeletedVhostTakesItsClientsAndLeavesNothingToItsSuccessor() throws Exception {
        publish("old");
        Inbox.consume(channel, "q").take();
        admin.put(path("vhost-limits", vhost, "max-queues"), json("{value: 1}"));
        admin.delete(path("vhosts", vhost));
        assertThat(closeOf(connection).code()).isEqualTo(AMQP.CONNECTION_FORCED);

        admin.put(path("vhosts", vhost), "{}");
        assertThat(List.of(
                        path("queues", vhost), path("vhost-limits", vhost), path("users", user.name(), "permissions")))
                .allSatisfy(list -> assertThat(admin.get(list)).isEmpty());
        admin.put(path("queues", vhost, "q"), json("{durable: true}"));
        awaitReady(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"vhost-limits/VHOST", "user-limits/USER"})
    void aConnectionLimitCountsThoseThatAreOpen(String limits) throws Exception {
        admin.put(limits.replace("VHOST", vhost).replace("USER", user.name()) + "/max-connections", json("{value: 1}"));
        assertThat(refusalOf(() -> user.connect(client, vhost)).text())
                .startsWith("NOT_ALLOWED")
                .contains("limit (1)");
        assertThat(admin.status("GET", path("aliveness-test", vhost)))
                .as("the API is no connection")
                .isEqualTo(200);
        connection.close();
        assertThat(user.connect(client, vhost).isOpen()).isTrue();
    }

    @Test
    void aChannelLimitCountsOverAllOfAUsersConnections() throws Exception {
        admin.put(path("user-limits", user.name(), "max-channels"), json("{value: 2}"));
        Connection second = user.connect(client, vhost);
        second.createChannel();
        assertThat(refusalOf(second::createChannel).text())
                .startsWith("NOT_ALLOWED")
                .contains("(2)");
        eventually()
                .ignoreExceptions()
                .until(() -> user.connect(client, vhost).createChannel().isOpen());
    }

    @Test
    void aQueueLimitRefusesOnlyNewQueues() throws Exception {
        admin.put(path("vhost-limits", vhost, "max-queues"), json("{value: 1}"));
        channel.queueDeclare("q", true, false, false, null);
        assertThat(refusalOf(channel::queueDeclare).text())
                .startsWith("PRECONDITION_FAILED")
                .contains("queue limit");
        assertThat(admin.send("PUT", path("queues", vhost, "new"), "{}").reason())
                .contains("queue limit");
        admin.delete(path("vhost-limits", vhost, "max-queues"));
        assertThat(admin.send("PUT", path("queues", vhost, "new"), "{}").status())
                .isEqualTo(201);
    }

    @Test
    void theDefaultQueueTypeAppliesToNewQueuesThatCanHaveIt() throws Exception {
        admin.put(path("vhosts", vhost), json("{default_queue_type: 'quorum'}"));
        channel.queueDeclare("q", true, false, false, null);
        channel.queueDeclare("r", true, false, false, null);
        channel.queueDeclare("s", true, false, false, Map.of("x-queue-type", "classic"));
        channel.queueDeclare("t", false, true, true, null);
        admin.put(path("queues", vhost, "u"), json("{durable: true}"));
        assertThat(admin.get(path("queues", vhost)).findValuesAsText("type"))
                .containsExactly("classic", "quorum", "classic", "classic", "quorum");
    }

    @Test
    void aPatternThatWouldRunForAgesAllowsNothing() {
        permit("(.*a){30}b", ".*", ".*");
        assertThat(refusalOf(() -> channel.queueDeclare("a".repeat(200), true, false, false, null))
                        .code())
                .isEqualTo(AMQP.ACCESS_REFUSED);
    }

    @Test
    void theFirehoseIsSwitchedOnAndOffUnderAnOpenConnection() throws Exception {
        channel.queueDeclare("trace", true, false, false, null);
        channel.queueBind("trace", "amq.rabbitmq.trace", "publish.#");
        Inbox traces = Inbox.consume(connection.createChannel(), "trace");
        for (String key : List.of("off", "on", "off", "on again")) {
            admin.put(path("vhosts", vhost), Map.of("tracing", key.startsWith("on")));
            publish(key);
        }
        assertThat(traces.take(2)).containsExactly("on", "on again");
    }

    @Test
    void eventsSayWhoDidWhatAndAreForMonitorsOnly() throws Exception {
        String queue = client.queue();
        client.channel().queueBind(queue, "amq.rabbitmq.event", "queue.deleted");
        client.channel().queueBind(queue, "amq.rabbitmq.event", "user.password.*");
        Inbox events = Inbox.consume(client.newChannel(), queue);
        channel.queueDelete("q");
        admin.put(path("users", user.name()), json("{password: 'new secret', tags: ''}"));

        assertThat(describe(events.take()))
                .startsWith("queue.deleted")
                .contains("name=q", "vhost=" + vhost, "user_who_performed_action=" + user.name());
        assertThat(describe(events.take()))
                .startsWith("user.password.changed")
                .contains("user_who_performed_action=guest")
                .doesNotContain("secret");

        Channel nosy = admin.user("management", "/").connect(client, "/").createChannel();
        assertThat(refusalOf(() -> nosy.queueBind(queue, "amq.rabbitmq.event", "#"))
                        .code())
                .isEqualTo(AMQP.ACCESS_REFUSED);
    }

    private static String describe(Delivery event) {
        return event.getEnvelope().getRoutingKey() + " " + event.getProperties().getHeaders();
    }
}
