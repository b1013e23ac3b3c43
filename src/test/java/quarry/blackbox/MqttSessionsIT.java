package quarry.blackbox;

import static com.hivemq.client.mqtt.mqtt5.message.disconnect.Mqtt5DisconnectReasonCode.ADMINISTRATIVE_ACTION;
import static com.hivemq.client.mqtt.mqtt5.message.disconnect.Mqtt5DisconnectReasonCode.NOT_AUTHORIZED;
import static com.hivemq.client.mqtt.mqtt5.message.disconnect.Mqtt5DisconnectReasonCode.SESSION_TAKEN_OVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Device.await;
import static quarry.blackbox.Device.message;
import static quarry.blackbox.Http.json;
import static quarry.blackbox.Http.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5ConnAckException;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5SubAckException;
import com.hivemq.client.mqtt.mqtt5.message.connect.connack.Mqtt5ConnAckReasonCode;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5WillPublish;
import com.hivemq.client.mqtt.mqtt5.message.subscribe.suback.Mqtt5SubAckReasonCode;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class MqttSessionsIT extends MqttBroker {
    private final String id = Device.name();
    private final String queue = "mqtt-subscription-" + id + "qos1";

    private Device withWill(String payload, int delaySeconds, int expirySeconds) {
        Mqtt5WillPublish will = Mqtt5WillPublish.builder()
                .topic(root)
                .payload(Device.bytes(payload))
                .retain(true)
                .delayInterval(delaySeconds)
                .build();
        return Device.connect(
                port,
                id,
                options -> options.cleanStart(false)
                        .sessionExpiryInterval(expirySeconds)
                        .willPublish(will));
    }

    private static void assertRefused(ThrowingCallable connect, Mqtt5ConnAckReasonCode expected) {
        assertThatThrownBy(connect)
                .cause()
                .isInstanceOfSatisfying(
                        Mqtt5ConnAckException.class,
                        refusal -> assertThat(refusal.getMqttMessage().getReasonCode())
                                .isEqualTo(expected));
    }

    @Test
    void aSessionEndsWhenItsLastGivenIntervalHasPassed() {
        Device first = Device.resume(port, id).subscribe(root);
        assertThat(hasQueue(queue)).isTrue();
        await(first.client.disconnectWith().sessionExpiryInterval(1).send());

        eventually().until(() -> !hasQueue(queue));
        try (Device second =
                Device.connect(port, id, options -> options.cleanStart(false).noSessionExpiry())) {
            assertThat(second.welcome.isSessionPresent()).isFalse();
            assertThat(second.welcome.getSessionExpiryInterval()).hasValue(86_400);
        }
    }

    @Test
    void aSessionWithoutSubscriptionsIsPresentAndACleanOneLeavesNothing() {
        Device.resume(port, id).close();
        try (Device resumed = Device.connect(port, id, options -> options.cleanStart(false))) {
            assertThat(resumed.subscribe(root).welcome.isSessionPresent()).isTrue();
        }
        eventually().until(() -> !hasQueue(queue));
        try (Device later = Device.resume(port, id)) {
            assertThat(later.welcome.isSessionPresent()).isFalse();
        }
    }

    @Test
    void aSessionThatLostAQueueIsNotPresentButKeepsTheRest() throws Exception {
        Device.resume(port, id).subscribe(id, "$share/g/" + root).close();
        broker.http().delete(path("queues", "/", "mqtt-share-g/" + root));
        broker.client().publish("amq.topic", id, "kept");

        try (Device device = Device.resume(port, id)) {
            assertThat(device.welcome.isSessionPresent()).isFalse();
            assertThat(device.take(1)).containsExactly("kept");
        }
        try (Device device = Device.resume(port, id)) {
            assertThat(device.welcome.isSessionPresent()).isTrue();
        }
    }

    @Test
    void aSessionsSharedQueueIsNotDiscardedByAUserWhoMayNotConfigureIt() {
        String user = broker.http().user("", "/").name();
        broker.http().put(path("permissions", "/", user), json("{configure: '', write: '.*', read: '.*'}"));
        Device.resume(port, id).subscribe("$share/g/" + root).close();

        assertRefused(
                () -> new Device(Device.as(port, id, user, Http.PASSWORD), options -> options),
                Mqtt5ConnAckReasonCode.NOT_AUTHORIZED);
        assertThat(hasQueue("mqtt-share-g/" + root)).isTrue();
    }

    @Test
    void aSessionCannotAddADelayedWillOnceTheirMemoryIsFull() {
        Mqtt5WillPublish will = Mqtt5WillPublish.builder()
                .topic(root)
                .payload(new byte[60_000])
                .delayInterval(600)
                .build();
        IntFunction<Device> connect = number -> Device.connect(
                port,
                id + number,
                options -> options.cleanStart(false).sessionExpiryInterval(600).willPublish(will));

        // About 139 fit into the broker's 8 MiB.
        assertRefused(
                () -> IntStream.range(0, 160).mapToObj(connect).forEach(Device::die),
                Mqtt5ConnAckReasonCode.QUOTA_EXCEEDED);

        // Those that wait may come back, and a goodbye makes room.
        IntStream.range(0, 10).mapToObj(connect).forEach(Device::close);
        connect.apply(160).close();
    }

    @Test
    void anImportedQueueIsResumedWithItsBindings() throws Exception {
        broker.client().channel().queueDeclare(queue, true, false, false, Map.of("x-expires", 86_400_000));
        broker.client().channel().queueBind(queue, "amq.topic", root + ".*");
        broker.client().publish("amq.topic", root + ".a", "kept");

        try (Device device = Device.resume(port, id)) {
            assertThat(device.welcome.isSessionPresent()).isTrue();
            assertThat(device.take(1)).containsExactly("kept");
            await(device.client.unsubscribeWith().topicFilter(root + "/+").send());
            assertThat(broker.http().get(path("queues", "/", queue, "bindings")))
                    .hasSize(1);
        }
    }

    @Test
    void theWillOfATakenOverClientComesBeforeWhatItsSuccessorSays() throws Exception {
        try (Device listener = Device.connect(port).subscribe(root)) {
            Device current = withWill("offline", 0, 0).subscribe(id);
            for (int round = 0; round < 10; round++) {
                Device next = withWill("offline", 0, 0).subscribe(id);
                next.retain(root, "online");

                assertThat(current.awaitDismissal()).isEqualTo(SESSION_TAKEN_OVER);
                assertThat(listener.take(2)).containsExactly("offline", "online");
                current = next;
            }
            current.close();
            assertThat(listener.subscribe(root).take(1)).containsExactly("online retained");
        }
    }

    @Test
    void aDelayedWillIsWithdrawnByAReturnAndHastenedByTheSessionsEnd() throws Exception {
        try (Device listener = Device.connect(port).subscribe(root)) {
            withWill("withdrawn", 600, 600).die();
            long start = System.nanoTime();
            withWill("delayed", 1, 600).die();
            assertThat(listener.take(1)).containsExactly("delayed");
            assertThat(System.nanoTime() - start).isGreaterThan(900_000_000);

            withWill("at expiry", 600, 1).die();
            assertThat(listener.take(1)).containsExactly("at expiry");

            withWill("at a clean start", 600, 600).die();
            Device.connect(port, id, options -> options).close();
            assertThat(listener.take(1)).containsExactly("at a clean start");
        }
    }

    @Test
    void aClientWithoutAUserIsRefusedAndOneWithoutAnIdIsGivenOne() {
        assertRefused(
                () -> new Device(Device.nameless(port), options -> options),
                Mqtt5ConnAckReasonCode.BAD_USER_NAME_OR_PASSWORD);
        try (Device device = Device.connect(port, "", options -> options)) {
            assertThat(device.welcome.getAssignedClientIdentifier()).isPresent();
        }
    }

    @Test
    void topicPermissionsGoByTheClientIdAndCoverRetainedMessagesAndWills() throws Exception {
        String vhost = broker.http().vhost();
        String user = broker.http().user("", vhost).name();
        String owner = broker.http().user("", vhost).name();
        broker.http()
                .put(
                        path("topic-permissions", vhost, user),
                        json("{exchange: 'amq.topic', write: '^{client_id}', read: '^{client_id}'}"));
        var login = Device.as(port, id, vhost + ":" + user, Http.PASSWORD);
        try (Device all = new Device(
                        Device.as(port, "all", vhost + ":" + owner, Http.PASSWORD),
                        options -> options.sessionExpiryInterval(60))
                .subscribe("#")) {
            Device limited = new Device(
                            login,
                            options ->
                                    options.willPublish(message("other", "will").build()))
                    .subscribe(id);
            assertThatThrownBy(() -> limited.subscribe("#"))
                    .cause()
                    .isInstanceOfSatisfying(
                            Mqtt5SubAckException.class,
                            refusal -> assertThat(refusal.getMqttMessage().getReasonCodes())
                                    .containsExactly(Mqtt5SubAckReasonCode.NOT_AUTHORIZED));
            limited.publish(id, "allowed");
            var refused = limited.client.publish(
                    message("other", "refused").retain(true).build());
            assertThat(limited.awaitDismissal()).isEqualTo(NOT_AUTHORIZED);
            assertThat(refused).failsWithin(Client.PATIENCE);

            assertRefused(
                    () -> new Device(
                            Device.as(port, "all", vhost + ":" + user, Http.PASSWORD),
                            options -> options.cleanStart(false)),
                    Mqtt5ConnAckReasonCode.NOT_AUTHORIZED);
            all.subscribe("#").publish("end", "end");
            assertThat(all.take(2)).containsExactly("allowed", "end");
        }
    }

    @Test
    void aDeletedVhostTakesItsSessionsAndRetainedMessagesAlong() throws Exception {
        String vhost = broker.http().vhost();
        Http admin = broker.http();
        admin.put(path("permissions", vhost, "guest"), json("{configure: '.*', write: '.*', read: '.*'}"));
        var login = Device.as(port, id, vhost + ":guest", "guest");
        Device before = new Device(login, options -> options.sessionExpiryInterval(60)).subscribe(id);
        before.retain(root, "old");

        admin.delete(path("vhosts", vhost));
        assertThat(before.awaitDismissal()).isEqualTo(ADMINISTRATIVE_ACTION);
        admin.put(path("vhosts", vhost), "{}");
        admin.put(path("permissions", vhost, "guest"), json("{configure: '.*', write: '.*', read: '.*'}"));

        try (Device after = new Device(login, options -> options.cleanStart(false)).subscribe(root)) {
            after.publish(root, "new");
            assertThat(after.welcome.isSessionPresent()).isFalse();
            assertThat(after.take(1)).containsExactly("new");
        }
    }

    @Test
    void aConnectionIsListedLimitedAndClosedLikeAnyOther() {
        String user = broker.http().user("", "/").name();
        broker.http().put(path("user-limits", user, "max-connections"), json("{value: 1}"));
        Device device = new Device(Device.as(port, id, user, Http.PASSWORD), options -> options);
        assertRefused(
                () -> new Device(Device.as(port, "second", user, Http.PASSWORD), options -> options),
                Mqtt5ConnAckReasonCode.NOT_AUTHORIZED);

        String name = broker.http()
                .get(path("connections", "username", user))
                .path(0)
                .path("name")
                .asText();
        JsonNode listed = broker.http().get(path("connections", name));
        assertThat(listed.path("protocol").asText()).isEqualTo("MQTT 5-0");
        assertThat(listed.path("client_properties").path("client_id").asText()).isEqualTo(id);

        broker.http().delete(path("connections", name));
        assertThat(device.awaitDismissal()).isEqualTo(ADMINISTRATIVE_ACTION);
    }
}
