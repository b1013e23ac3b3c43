package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Http.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.hivemq.client.mqtt.mqtt5.Mqtt5ClientBuilder;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What {@code format-2/write.py} adds for a node and a cluster alike. Its timers run until 2036. */
abstract class Format2Folder extends StoredFolder {
    @AfterEach
    void noErrorIsLoggedAndNothingIsSetAside() throws IOException {
        for (BrokerProcess node : nodes()) {
            assertThat(node.log()).noneMatch(line -> line.contains(" ERROR "));
            assertThat(node.dataFolder()).isDirectoryNotContaining("glob:**/set-aside-*");
        }
    }

    @Test
    void aUserKeepsItsPasswordRightsAndLimits() {
        assertThat(guest.as("clerk", "secret").get("whoami").path("tags")).isEqualTo(json("['monitoring']"));
        assertThat(guest.get("users/clerk/permissions"))
                .isEqualTo(json("[{user: 'clerk', vhost: 'shop', configure: '^mqtt-', write: '.*', read: '.*'}]"));
        assertThat(guest.get("users/clerk/topic-permissions"))
                .isEqualTo(json("[{user: 'clerk', vhost: 'shop', exchange: 'amq.topic', write: '^a', read: '^a'}]"));
        assertThat(guest.get("user-limits/clerk").findValue("value")).isEqualTo(json("{'max-channels': 9}"));
    }

    @Test
    void aVhostKeepsItsDescriptionLimitsAndPolicies() {
        assertThat(guest.get("vhosts/shop").path("description").asText()).isEqualTo("The shop");
        assertThat(guest.get("vhost-limits/shop").findValue("value")).isEqualTo(json("{'max-queues': 99}"));
        JsonNode queue = guest.get("queues/shop/paused");
        assertThat(queue.path("effective_policy_definition"))
                .isEqualTo(json("{'max-length': 5, 'max-length-bytes': 500}"));
        assertThat(queue.path("paused").asBoolean()).isTrue();
    }

    @Test
    void aParameterKeepsItsValue() {
        assertThat(guest.get("global-parameters/motto").path("value")).isEqualTo(json("{words: ['keep', 1]}"));
    }

    @Test
    void theLastTransactionIsCarriedOutOnce() throws Exception {
        assertThat(bodiesIn("interrupted")).containsExactly("left in the transaction log");
    }

    @Test
    void anMqttSessionKeepsItsSubscriptionAndMessages() throws Exception {
        try (var device = new Device(clerk("asleep"), options -> options.cleanStart(false))) {
            assertThat(device.welcome.isSessionPresent()).isTrue();
            device.publish("a/news/2", "new");
            assertThat(device.take(2)).containsExactly("missed", "new");
        }
    }

    @Test
    void aRetainedMessageKeepsItsProperties() throws Exception {
        try (var device = new Device(clerk("reader"), UnaryOperator.identity())) {
            Mqtt5Publish retained = device.subscribe("a/state").take();
            assertThat(retained.getPayloadAsBytes()).isEqualTo(Device.bytes("on"));
            assertThat(retained.getContentType().orElseThrow()).hasToString("text/plain");
            assertThat(retained.getMessageExpiryInterval().orElseThrow()).isPositive();
        }
    }

    @Test
    void onlyTheWillThatIsDueIsPublished() throws Exception {
        try (var device = new Device(clerk("heir"), UnaryOperator.identity())) {
            assertThat(device.subscribe("a/will/awake").take().getPayloadAsBytes())
                    .isEqualTo(Device.bytes("awake"));
        }
        try (var device = new Device(clerk("heir"), UnaryOperator.identity())) {
            device.subscribe("a/will/asleep").publish("a/will/asleep", "the first");
            assertThat(device.take(1)).containsExactly("the first");
        }
    }

    private Mqtt5ClientBuilder clerk(String id) {
        return Device.as(nodes().get(0).port("MQTT"), id, "shop:clerk", "secret");
    }
}
