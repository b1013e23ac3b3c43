package quarry.blackbox;

import static com.hivemq.client.mqtt.mqtt5.message.disconnect.Mqtt5DisconnectReasonCode.SERVER_SHUTTING_DOWN;
import static com.hivemq.client.mqtt.mqtt5.message.disconnect.Mqtt5DisconnectReasonCode.SESSION_TAKEN_OVER;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Device.await;
import static quarry.blackbox.Device.message;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@BlackBox
class MqttRecoveryIT {
    private static final List<String> NUMBERS =
            IntStream.range(0, 500).mapToObj(Integer::toString).toList();

    /** Returns once all that {@link #assertNothingIsLost} expects is acknowledged, with two clients still connected. */
    private static void leaveState(int port) {
        Device.resume(port, "keeper").subscribe("numbers", "wills").close();
        Device.connect(port, "brief", options -> options.sessionExpiryInterval(1))
                .subscribe("brief");
        Device sender = Device.connect(
                port,
                "sender",
                options -> options.willPublish(
                        message("wills", "gone").retain(true).build()));
        sender.subscribe("$share/g/passing").retain("state/cleared", "old");
        sender.retain("state/cleared", "");
        var results = NUMBERS.stream()
                .map(number -> sender.client.publish(message("numbers", number).build()))
                .toList();
        await(CompletableFuture.allOf(results.toArray(CompletableFuture[]::new)));
        assertThat(results).allMatch(result -> result.join().getError().isEmpty());
        sender.retain("state/kept", "last");
    }

    private static void assertNothingIsLost(int port, Http http) throws Exception {
        try (Device keeper = Device.resume(port, "keeper");
                Device late = Device.connect(port)) {
            assertThat(keeper.welcome.isSessionPresent()).isTrue();
            assertThat(keeper.take(NUMBERS.size())).isEqualTo(NUMBERS);
            assertThat(keeper.take(1)).containsExactly("gone");
            assertThat(late.subscribe("state/#", "wills").take(2)).containsExactly("last retained", "gone retained");
        }
        eventually()
                .untilAsserted(() -> assertThat(http.get("queues").findValuesAsText("name"))
                        .containsExactly("mqtt-subscription-keeperqos1"));
    }

    @Test
    void sessionsRetainedMessagesAndWillsSurviveAKillAndAStop() throws Exception {
        try (var broker = new BrokerProcess()) {
            int port = broker.port("MQTT");
            broker.start();
            leaveState(port);

            broker.killAndRestart();
            assertNothingIsLost(port, broker.http());

            Device connected = Device.connect(
                    port,
                    "c",
                    options -> options.willPublish(message("wills", "stopped").build()));
            broker.restart();
            assertThat(connected.awaitDismissal()).isEqualTo(SERVER_SHUTTING_DOWN);
            try (Device keeper = Device.resume(port, "keeper")) {
                // The acknowledgement of the first will may not have come before the client left.
                String first = keeper.take(1).get(0);
                assertThat(first.equals("gone") ? keeper.take(1).get(0) : first).isEqualTo("stopped");
            }
            assertThat(broker.log()).noneMatch(line -> line.contains(" ERROR "));
        }
    }

    @Test
    void anAlarmHoldsPublishersButNotSubscribers() throws Exception {
        try (var broker = new BrokerProcess()) {
            int port = broker.port("MQTT");
            broker.set("QUARRY_DISK_FREE_LIMIT", "1000000G");
            broker.start();
            try (Packets sender = Packets.connect(port, 4);
                    Packets listener = Packets.connect(port, 4)) {
                sender.send(Packets.packet("31", Packets.text("t") + "00"));
                eventually()
                        .untilAsserted(() -> assertThat(
                                        broker.http().get("connections").findValuesAsText("state"))
                                .contains("blocked"));

                assertThat(listener.send(Packets.packet("82", "0001" + Packets.text("t") + "00"))
                                .read())
                        .isEqualTo("9003000100");
                listener.assertQuiet();
            }
        }
    }

    @Test
    void aClientIdIsUniqueInAClusterAndAllSurvivesAFailover() throws Exception {
        try (var cluster = new ClusterProcesses(3)) {
            int[] ports = IntStream.range(0, 3)
                    .map(node -> cluster.node(node).port("MQTT"))
                    .toArray();
            cluster.start();

            Device first = Device.connect(
                    ports[0],
                    "roamer",
                    options -> options.sessionExpiryInterval(60)
                            .willPublish(message("roaming", "offline").build()));
            first.subscribe("roaming");
            try (Device second = Device.resume(ports[1], "roamer")) {
                assertThat(first.awaitDismissal()).isEqualTo(SESSION_TAKEN_OVER);
                second.retain("roaming", "online");
                assertThat(second.take(2)).containsExactly("offline", "online");
                try (Device third = Device.connect(ports[2], "roamer", options -> options)) {
                    assertThat(third.subscribe("roaming").take(1)).containsExactly("online retained");
                }
            }

            // The node that dies has both the session's queue and the connected clients.
            Device.resume(ports[0], "keeper").subscribe("numbers").close();
            int leader = cluster.leaderOf("mqtt-subscription-keeperqos1", 0);
            int survivor = (leader + 1) % 3;
            leaveState(ports[leader]);
            cluster.node(leader).kill();
            eventually()
                    .ignoreExceptions()
                    .untilAsserted(() -> Device.connect(ports[survivor]).close());
            assertNothingIsLost(ports[survivor], cluster.http(survivor));
            assertThat(cluster.errors()).isEmpty();
        }
    }
}
