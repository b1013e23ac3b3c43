package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.rabbitmq.client.AuthenticationFailureException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A plugin that throws, hangs or cannot be loaded. */
@BlackBox
@JvmOnly
class PluginFaultsIT {
    private static final String TYPE = FaultyPlugins.Exchange.TYPE;

    private static BrokerProcess broker;
    private static Client client;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        broker = new BrokerProcess();
        broker.set(
                "QUARRY_PLUGINS_DIR",
                FaultyPlugins.install(
                        folder,
                        FaultyPlugins.Exchange.class,
                        FaultyPlugins.Interceptor.class,
                        FaultyPlugins.Backend.class));
        broker.port("STOMP");
        broker.port("MQTT");
        client = broker.start();
    }

    @AfterAll
    static void stop() throws Exception {
        broker.close();
    }

    @Test
    void aDeclarationThatThrowsLeavesNothingBehind() throws Exception {
        String name = client.name();
        assertThat(refusalOf(channel -> channel.exchangeDeclare(name, TYPE, true, false, Map.of("throw", 1))))
                .contains("PRECONDITION_FAILED", "FaultyPlugins$Exchange failed to make a router")
                .doesNotContain("secret");
        assertThat(client.hasExchange(name)).isFalse();

        String exchange = client.exchange(TYPE);
        String queue = client.queue();
        assertThat(refusalOf(channel -> channel.queueBind(queue, exchange, "throw")))
                .contains("failed to add a binding");
        assertThat(broker.http().get(Http.path("exchanges", "/", exchange, "bindings", "source")))
                .isEmpty();
    }

    @Test
    void onlyThePublishThatFailsIsNacked() throws Exception {
        String exchange = client.exchange(TYPE);
        String queue = client.queue();
        client.channel().queueBind(queue, exchange, "");
        Channel channel = client.newChannel();
        channel.confirmSelect();
        List<Long> nacked = new ArrayList<>();
        channel.addConfirmListener((tag, multiple) -> {}, (tag, multiple) -> nacked.add(tag));
        for (String body : List.of("1", "throw", "refuse", "null", "5")) {
            channel.basicPublish(exchange, "", null, body.getBytes(UTF_8));
        }
        channel.basicPublish(exchange, "throw", null, "6".getBytes(UTF_8));
        channel.basicPublish(exchange, "", null, "7".getBytes(UTF_8));

        assertThat(channel.waitForConfirms()).isFalse();
        assertThat(nacked).containsExactly(2L, 3L, 4L, 6L);
        assertThat(client.drain(queue)).containsExactly("1", "5", "7");
        assertThat(broker.log())
                .anyMatch(line -> line.contains("FaultyPlugins$Interceptor failed to pass a message"))
                .anyMatch(line -> line.contains("FaultyPlugins$Exchange failed to route a message"))
                .noneMatch(line -> line.startsWith("and a forged line"));
    }

    @Test
    void withoutConfirmsTheChannelIsToldWhy() throws Exception {
        String queue = client.queue();
        assertThat(refusalOf(channel -> {
                    channel.basicPublish("", queue, null, "refuse".getBytes(UTF_8));
                    channel.queueDeclarePassive(queue);
                }))
                .contains("PRECONDITION_FAILED - no such body, please");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anMqttClientLosesOnlyThePublishThatFails(boolean retained) throws Exception {
        String topic = Device.name();
        try (Device device = Device.connect(broker.port("MQTT")).subscribe(topic)) {
            device.publish(
                    Device.message(topic, "throw").qos(MqttQos.AT_MOST_ONCE).retain(retained));
            assertThatThrownBy(
                            () -> device.publish(Device.message(topic, "throw").retain(retained)))
                    .hasMessageContaining("PUBACK");
            device.publish(topic, "passes");

            assertThat(device.take(1)).containsExactly("passes");
            device.subscribe(topic + "/#").publish(topic, "and nothing was retained");
            assertThat(device.take(1)).containsExactly("and nothing was retained");
        }
    }

    @Test
    void stompMeetsTheSamePlugins() throws Exception {
        String queue = client.queue();
        try (var stomp = StompSocket.connect(broker.port("STOMP"), "login:boss")) {
            stomp.send("/amq/queue/" + queue, "passes");
            stomp.write(StompSocket.frame("SEND", "refuse", "destination:/amq/queue/" + queue, "receipt:r"));
            assertThat(stomp.lastWords()).contains("plugin has refused");
        }
        assertThat(client.drain(queue)).containsExactly("passes");
    }

    @Test
    void aRouterThatLacksABindingRoutesNothingUntilItIsRemoved() throws Exception {
        String exchange = client.exchange(TYPE);
        String queue = client.queue();
        client.channel().queueBind(queue, exchange, "throw late");
        client.channel().basicPublish(exchange, "", null, new byte[0]);
        assertThat(client.channel().waitForConfirms()).isFalse();

        client.channel().queueUnbind(queue, exchange, "throw late");
        client.channel().queueBind(queue, exchange, "");
        client.publish(exchange, "", "routed");
        assertThat(client.drain(queue)).containsExactly("routed");
    }

    @Test
    void anInterceptorCannotLeadPastThePermissions() throws Exception {
        Channel channel = logIn("narrow", "any").createChannel();
        channel.confirmSelect();
        channel.basicPublish("amq.direct", "", null, "divert".getBytes(UTF_8));
        assertThatThrownBy(channel::waitForConfirms).hasMessageContaining("write access to exchange 'amq.fanout'");
    }

    @Test
    void aBackEndThatHangsOrThrowsFailsOnlyItsLogins() throws Exception {
        var threads = Executors.newCachedThreadPool();
        List<Future<Connection>> hanging = new ArrayList<>();
        // More than the broker has event loops.
        for (int i = 0; i < 4; i++) {
            hanging.add(threads.submit(() -> logIn("hang", "any")));
        }
        threads.shutdown();
        assertThatThrownBy(() -> logIn("throw", "any")).isInstanceOf(AuthenticationFailureException.class);
        assertThat(logIn("guest", "guest").isOpen()).isTrue();
        for (Future<Connection> login : hanging) {
            assertThatThrownBy(login::get).hasCauseInstanceOf(AuthenticationFailureException.class);
        }
        assertThat(broker.log()).anyMatch(line -> line.contains("FaultyPlugins$Backend failed to judge a login"));
    }

    @Test
    void aBackEndVouchesOnlyForStoredUsersWhoExistAndNotWithoutAPassword() throws Exception {
        assertThat(logIn("guest", "known to the back end").isOpen()).isTrue();
        assertThatThrownBy(() -> logIn("guest", "")).isInstanceOf(AuthenticationFailureException.class);
        assertThatThrownBy(() -> logIn("nobody", "any")).isInstanceOf(AuthenticationFailureException.class);
    }

    @Test
    void anExternalUserManagesTheBrokerAndOutlastsChangesToTheStoredOnes() throws Exception {
        Connection connection = logIn("boss", "any");
        Http boss = new Http(broker.httpUri(), "boss", "any");
        boss.put("vhosts/by-boss", Map.of());
        boss.put("users/clerk", Map.of("password", "secret", "tags", ""));
        boss.put("queues/%2F/by-boss", Map.of("durable", true));

        assertThat(connection.createChannel().queueDeclarePassive("by-boss").getQueue())
                .isEqualTo("by-boss");
        assertThat(boss.get("users").findValuesAsText("name")).containsExactlyInAnyOrder("guest", "clerk");

        String cookie = BrowserSessionIT.logIn(boss);
        assertThat(BrowserSessionIT.send(boss, cookie, "GET", "users").status()).isEqualTo(200);
        assertThat(BrowserSessionIT.send(boss, cookie, "GET", "queues/%2F/by-boss/messages")
                        .status())
                .isEqualTo(200);
    }

    @Test
    void aPluginThatCannotBeLoadedStopsTheStart(@TempDir Path folder) throws Exception {
        FaultyPlugins.install(folder, FaultyPlugins.SecondTopic.class);
        assertThat(failedStart(folder)).contains("SecondTopic brings the exchange type 'topic', which exists already");

        Files.writeString(folder.resolve("faulty.jar"), "cut short");
        assertThat(failedStart(folder)).contains("cannot read plugins from " + folder.resolve("faulty.jar"));
    }

    private static String failedStart(Path folder) throws Exception {
        try (var other = new BrokerProcess()) {
            other.set("QUARRY_PLUGINS_DIR", folder);
            other.launch();
            assertThat(other.process().waitFor()).isNotZero();
            return String.join("\n", other.log());
        }
    }

    private static Connection logIn(String user, String password) throws Exception {
        return client.connect(login -> {
            login.setUsername(user);
            login.setPassword(password);
            login.setHandshakeTimeout((int) Client.PATIENCE.toMillis());
        });
    }

    private static String refusalOf(ThrowingConsumer<Channel> action) throws Exception {
        Channel channel = client.newChannel();
        assertThatThrownBy(() -> action.acceptThrows(channel));
        return channel.getCloseReason().getMessage();
    }
}
