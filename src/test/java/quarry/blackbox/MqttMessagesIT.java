package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Device.await;
import static quarry.blackbox.Device.bytes;
import static quarry.blackbox.Device.message;

import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.message.disconnect.Mqtt5DisconnectReasonCode;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PayloadFormatIndicator;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.subscribe.Mqtt5RetainHandling;
import com.rabbitmq.client.AMQP;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MqttMessagesIT extends MqttBroker {
    @Test
    void everyPropertyArrivesAsItWasSent() throws Exception {
        Mqtt5Publish sent = message(root + "/v1.0", "21")
                .payloadFormatIndicator(Mqtt5PayloadFormatIndicator.UTF_8)
                .contentType("t".repeat(300))
                .correlationData(new byte[] {-1, 0})
                .responseTopic("answers/10.0.0.1")
                .messageExpiryInterval(1000)
                .userProperties()
                .add("b", "1")
                .add("CC", "x")
                .add("b", "2")
                .add("x-mqtt-topic", "elsewhere")
                .add("n".repeat(300), "é")
                .applyUserProperties()
                .build();
        try (Device device = Device.connect(port).subscribe(root + "/#")) {
            await(device.client.publish(sent));

            Mqtt5Publish got = device.take();
            assertThat(got.getMessageExpiryInterval().orElseThrow()).isBetween(950L, 1000L);
            assertThat(got.extend().messageExpiryInterval(1000).build()).isEqualTo(sent);
        }
    }

    @Test
    void amqpPropertiesCrossOverAndAKeyThatIsNoTopicIsLeftOut() throws Exception {
        var properties = new AMQP.BasicProperties.Builder()
                .deliveryMode(2)
                .correlationId("c")
                .headers(Map.of("n", 5, "list", List.of(1), "bytes", new byte[] {-1}, "x-reply-to-topic", "r.s"))
                .build();
        try (Device device = Device.connect(port).subscribe(root + "/#")) {
            broker.client().publish("amq.topic", root + ".a+b", "no topic");
            broker.client().channel().basicPublish("amq.topic", root + ".a", properties, bytes("m"));

            assertThat(device.take())
                    .isEqualTo(message(root + "/a", "m")
                            .correlationData(bytes("c"))
                            .responseTopic("r/s")
                            .userProperties()
                            .add("n", "5")
                            .applyUserProperties()
                            .build());
        }
    }

    @Test
    void aDotIsASlashOnlyForThoseWhoSubscribedToTheSlash() throws Exception {
        try (Device dotted = Device.connect(port).subscribe(root + "/a.b");
                Device slashed = Device.connect(port).subscribe(root + "/a/+")) {
            dotted.publish(root + "/a.b", "m");

            assertThat(dotted.take().getTopic()).hasToString(root + "/a.b");
            assertThat(slashed.take().getTopic()).hasToString(root + "/a/b");
        }
    }

    @Test
    void aWildcardAtTheStartLeavesOutTopicsWithADollar() throws Exception {
        try (Device all = Device.connect(port).subscribe("+/" + root);
                Device named = Device.connect(port).subscribe("$app/" + root)) {
            all.publish("$app/" + root, "reserved");
            all.publish("app/" + root, "plain");

            assertThat(all.take(1)).containsExactly("plain");
            assertThat(named.take(1)).containsExactly("reserved");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 600_000, 15 * 1024 * 1024})
    void aPayloadOfAnySizeArrivesWhole(int size) throws Exception {
        byte[] payload = new byte[size];
        new Random(size).nextBytes(payload);
        try (Device device = Device.connect(port).subscribe(root)) {
            device.publish(message(root, "").payload(payload));
            device.publish(root, "next");

            assertThat(device.take().getPayloadAsBytes()).isEqualTo(payload);
            assertThat(device.take(1)).containsExactly("next");
        }
    }

    @Test
    void aMessageThatIsTooLargeForItsClientIsSkipped() throws Exception {
        try (Device small = Device.connect(
                                port,
                                Device.name(),
                                options -> options.restrictions()
                                        .maximumPacketSize(200)
                                        .applyRestrictions())
                        .subscribe(root);
                Device sender = Device.connect(port)) {
            sender.publish(root, "x".repeat(200), "fits");

            assertThat(small.take(1)).containsExactly("fits");
        }
    }

    @Test
    void mixedPublishesKeepTheirOrder() throws Exception {
        List<String> payloads =
                IntStream.range(0, 3000).mapToObj(Integer::toString).toList();
        try (Device listener = Device.connect(port).subscribe(root);
                Device sender = Device.connect(port)) {
            await(CompletableFuture.allOf(payloads.stream()
                    .map(payload -> sender.client.publish(
                            message(root, payload).retain(payload.endsWith("7")).build()))
                    .toArray(CompletableFuture[]::new)));

            assertThat(listener.take(payloads.size())).isEqualTo(payloads);
            assertThat(sender.subscribe(root).take(1)).containsExactly("2997 retained");
        }
    }

    @Test
    void retainedMessagesMatchWildcardsUntilTheyAreClearedOrExpire() throws Exception {
        try (Device device = Device.connect(port)) {
            device.publish(message(root + "/a/brief", "expired").retain(true).messageExpiryInterval(0));
            for (String topic : List.of("", "/a", "/a/b", "/a/c", "/ab", "/b/b", "x/a")) {
                device.retain(root + topic, "at " + topic);
            }
            device.retain(root + "/a/c", "");

            assertThat(device.subscribe(root + "/a/#", root + "/+/b", root).take(5))
                    .containsExactly(
                            "at /a retained",
                            "at /a/b retained",
                            "at /a/b retained",
                            "at /b/b retained",
                            "at  retained");
        }
    }

    @Test
    void aSubscriberThatRacesWithRetainedPublishesEndsUpWithTheLast() throws Exception {
        try (Device sender = Device.connect(port);
                Device listener = Device.connect(port)) {
            for (int round = 0; round < 30; round++) {
                String topic = root + "/" + round;
                sender.retain(topic, "old");
                var published =
                        sender.client.publish(message(topic, "new").retain(true).build());
                listener.subscribe(topic);
                await(published);
                sender.publish(topic, "end");

                var seen = new ArrayList<String>();
                for (String next = listener.take(1).get(0);
                        !next.equals("end");
                        next = listener.take(1).get(0)) {
                    seen.add(next);
                }
                assertThat(seen).last().asString().startsWith("new");
            }
        }
    }

    @Test
    void retainedMessagesKeepWithinTheirMemoryAndTheClientsWindow() throws Exception {
        String large = "x".repeat(3 * 1024 * 1024);
        try (Device greedy = Device.connect(port);
                Device device = Device.connect(
                        port,
                        Device.name(),
                        options -> options.restrictions().receiveMaximum(1).applyRestrictions())) {
            greedy.retain(root + "/1", large);
            greedy.retain(root + "/2", large);
            var refused = greedy.client.publish(
                    message(root + "/3", large).retain(true).build());
            assertThat(greedy.awaitDismissal()).isEqualTo(Mqtt5DisconnectReasonCode.QUOTA_EXCEEDED);
            assertThat(refused).failsWithin(Client.PATIENCE);

            device.retain(root + "/2", large.replace('x', 'y'));
            device.subscribe(root + "/+");
            assertThat(device.take(2)).extracting(payload -> payload.charAt(0)).containsExactly('x', 'y');
            device.retain(root + "/1", "");
            device.retain(root + "/2", "");
        }
    }

    @Test
    void subscriptionOptionsAreHeededAndKeptWithTheSession() throws Exception {
        String id = Device.name();
        try (Device other = Device.connect(port)) {
            other.retain(root, "before");
            try (Device first = Device.resume(port, id)) {
                await(first.client
                        .subscribeWith()
                        .topicFilter(root)
                        .qos(MqttQos.AT_LEAST_ONCE)
                        .noLocal(true)
                        .retainAsPublished(true)
                        .retainHandling(Mqtt5RetainHandling.DO_NOT_SEND)
                        .send());
            }
            try (Device second = Device.resume(port, id)) {
                second.publish(root, "own");
                other.retain(root, "after");

                assertThat(second.take(1)).containsExactly("after retained");
            }
        }
    }

    @Test
    void subscribingAgainReplacesTheQos() throws Exception {
        try (Device device = Device.connect(port).subscribe(root)) {
            await(device.client
                    .subscribeWith()
                    .topicFilter(root)
                    .qos(MqttQos.AT_MOST_ONCE)
                    .send());
            device.publish(root, "1", "2");

            assertThat(List.of(device.take(), device.take()))
                    .extracting(got -> got.getQos().getCode() + ":" + new String(got.getPayloadAsBytes(), UTF_8))
                    .containsExactly("0:1", "0:2");
        }
    }

    @Test
    void aSharedSubscriptionDealsMessagesOutAndLastsAsLongAsItsLastSession() throws Exception {
        String filter = "$share/workers/" + root;
        String queue = "mqtt-share-workers/" + root;
        String id = Device.name();
        try (Device sender = Device.connect(port)) {
            sender.retain(root, "not for groups");
            try (Device first = Device.resume(port, id).subscribe(filter);
                    Device second = Device.connect(port).subscribe(filter)) {
                eventually()
                        .until(() -> broker.http()
                                        .get(Http.path("queues", "/", queue))
                                        .path("consumers")
                                        .asInt()
                                == 2);
                sender.publish(root, "1", "2", "3", "4");

                assertThat(List.of(first.take(2), second.take(2)))
                        .containsExactlyInAnyOrder(List.of("1", "3"), List.of("2", "4"));
                eventually()
                        .until(() -> broker.http()
                                        .get(Http.path("queues", "/", queue))
                                        .path("messages")
                                        .asInt()
                                == 0);
            }
            sender.publish(root, "while away");
            try (Device back = Device.resume(port, id)) {
                assertThat(back.take(1)).containsExactly("while away");
                await(back.client.unsubscribeWith().topicFilter(filter).send());
                assertThat(hasQueue(queue)).isFalse();
            }
        }
    }
}
