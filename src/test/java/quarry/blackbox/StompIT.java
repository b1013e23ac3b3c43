package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.StompSocket.frame;

import com.rabbitmq.client.AMQP;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import quarry.blackbox.StompSocket.Frame;

/** What STOMP's frames do to queues and messages. */
@BlackBox
@QuarryOnly
class StompIT {
    private int port;

    @AutoClose
    private StompSocket stomp;

    @BeforeEach
    void connect(Http http) throws Exception {
        port = StompSocket.portOf(http);
        stomp = StompSocket.connect(port);
    }

    @Test
    void everyPropertyCrossesToAmqpAndBack(Client client) throws Exception {
        String queue = client.queue();
        List<String> headers = List.of(
                "content-type:text/plain",
                "content-encoding:none",
                "persistent:true",
                "priority:3",
                "correlation-id:c",
                "reply-to:/queue/r",
                "expiration:600000",
                "amqp-message-id:m",
                "timestamp:77",
                "type:t",
                "user-id:guest",
                "app-id:a",
                "own:a\\cb😀");
        stomp.send("/amq/queue/" + queue, "body", headers.toArray(String[]::new));

        AMQP.BasicProperties got = client.channel().basicGet(queue, true).getProps();
        assertThat(got.builder().headers(null).build())
                .isEqualTo(new AMQP.BasicProperties(
                        "text/plain",
                        "none",
                        null,
                        2,
                        3,
                        "c",
                        "/queue/r",
                        "600000",
                        "m",
                        Date.from(Instant.ofEpochSecond(77)),
                        "t",
                        "guest",
                        "a",
                        null));
        assertThat(got.getHeaders().get("own")).hasToString("a:b😀");

        stomp.request("SUBSCRIBE", "id:1", "destination:/amq/queue/" + queue);
        client.channel().basicPublish("", queue, got, new byte[0]);
        assertThat(stomp.message().headers().entrySet())
                .map(header -> header.getKey() + ":" + header.getValue().replace(":", "\\c"))
                .containsAll(headers);
    }

    @Test
    void aPublisherCannotForgeTheBrokersHeadersOrAnotherFrame(Client client) throws Exception {
        String queue = client.queue();
        stomp.request("SUBSCRIBE", "id:1", "destination:/amq/queue/" + queue);
        Map<String, Object> headers =
                Map.of("subscription", "2", "content-length", 0, "type", "forged", "note", "\n\n\0ERROR\n", "on", true);
        var properties = new AMQP.BasicProperties.Builder().headers(headers).type("real");
        client.channel().basicPublish("", queue, properties.build(), "a\0b".getBytes(UTF_8));

        Frame message = stomp.message();
        assertThat(message.body()).isEqualTo("a\0b");
        assertThat(message.headers())
                .containsAllEntriesOf(
                        Map.of("subscription", "1", "type", "real", "note", "\n\n\uFFFDERROR\n", "on", "true"));
    }

    @Test
    void aCumulativeAckLeavesOtherSubscriptionsAlone(Client client) throws Exception {
        String first = client.queue("kept");
        String second = client.queue("a", "b", "c");
        stomp.request("SUBSCRIBE", "id:1", "destination:/amq/queue/" + first, "ack:client");
        stomp.message();
        stomp.request("SUBSCRIBE", "id:2", "destination:/amq/queue/" + second, "ack:client");
        stomp.message();
        stomp.request("ACK", "id:" + stomp.message().header("ack"));
        stomp.request("DISCONNECT");

        client.awaitDepth(first, 1);
        client.awaitDepth(second, 1);
    }

    @Test
    void anAckFromAnEarlierConnectionSettlesNothing(Client client) throws Exception {
        String queue = client.queue("a");
        String[] subscription = {"id:1", "destination:/amq/queue/" + queue, "ack:client-individual"};
        String staleId;
        try (var earlier = StompSocket.connect(port)) {
            earlier.request("SUBSCRIBE", subscription);
            staleId = earlier.message().header("ack");
        }
        stomp.request("SUBSCRIBE", subscription);
        assertThat(stomp.message().header("redelivered")).isEqualTo("true");
        assertThat(stomp.attempt("ACK", "id:" + staleId).command()).isEqualTo("ERROR");
        stomp.request("DISCONNECT");
        client.awaitDepth(queue, 1);
    }

    @Test
    void version10NeedsNoIdAndAcknowledgesByMessageId(Client client) throws Exception {
        String queue = client.queue("a", "b");
        try (var old = new StompSocket(port)) {
            old.write(frame("CONNECT", "", "login: guest", "passcode: guest"));
            assertThat(old.answer().header("version")).isEqualTo("1.0");
            old.request("SUBSCRIBE", "destination: /amq/queue/" + queue, "ack: client", "prefetch-count: 1");
            Frame message = old.message();
            old.request("UNSUBSCRIBE", "destination: /amq/queue/" + queue);
            old.request("ACK", "message-id: " + message.header("message-id"));
            old.request("DISCONNECT");
        }
        assertThat(client.drain(queue)).containsExactly("b");
    }

    @Test
    void headersBecomeTypedQueueArguments(Client client, Http http) throws Exception {
        String queue = client.name();
        stomp.request(
                "SUBSCRIBE",
                "id:1",
                "destination:/queue/" + queue,
                "x-queue-type:quorum",
                "x-max-length:5",
                "x-single-active-consumer:true",
                "x-dead-letter-exchange:",
                "x-dead-letter-routing-key:007");
        stomp.send("/queue/" + queue, "needs no arguments");
        assertThat(http.get(Http.path("queues", "/", queue)).path("arguments").toString())
                .contains("\"quorum\"", "length\":5", "consumer\":true", "key\":\"007\"");
    }

    @Test
    void aDeletedQueueEndsItsSubscriptionAndIsDeclaredAgainForTheNextSend(Client client) throws Exception {
        String queue = client.name();
        stomp.request("SUBSCRIBE", "id:1", "destination:/queue/" + queue);
        client.channel().queueDelete(queue);
        assertThat(stomp.answer().headers())
                .containsAllEntriesOf(Map.of("message", "Server cancelled subscription", "subscription", "1"));
        stomp.send("/queue/" + queue, "kept");
        assertThat(client.drain(queue)).containsExactly("kept");
    }

    @Test
    void aReplyFindsItsWayBackToATemporaryQueue(Client client) throws Exception {
        String queue = client.queue();
        try (var server = StompSocket.connect(port)) {
            server.request("SUBSCRIBE", "id:1", "destination:/amq/queue/" + queue);
            for (String body : List.of("first", "second")) {
                stomp.send("/amq/queue/" + queue, body, "reply-to:/temp-queue/answers");
                server.send(server.message().header("reply-to"), "re " + body);
                assertThat(stomp.message().body()).isEqualTo("re " + body);
            }
        }
    }

    @Test
    void transactionsAreSeparateAndTheirReceiptsFollowTheCommit(Client client) throws Exception {
        String source = client.queue("a", "b");
        String target = client.queue();
        stomp.request("SUBSCRIBE", "id:1", "destination:/amq/queue/" + source, "ack:client-individual");
        for (String name : List.of("aborted", "committed")) {
            stomp.request("BEGIN", "transaction:" + name);
            stomp.write(
                    frame("SEND", name, "destination:/amq/queue/" + target, "transaction:" + name, "receipt:" + name));
            stomp.request("ACK", "id:" + stomp.message().header("ack"), "transaction:" + name);
        }
        stomp.send("/amq/queue/" + target, "before");
        stomp.request("ABORT", "transaction:aborted");
        assertThat(stomp.attempt("COMMIT", "transaction:committed").header("receipt-id"))
                .isEqualTo("committed");
        assertThat(stomp.answer().header("receipt-id")).isEqualTo("r");
        stomp.send("/amq/queue/" + target, "after");
        stomp.request("DISCONNECT");

        assertThat(client.drain(target)).containsExactly("before", "committed", "after");
        client.awaitDepth(source, 1);
        assertThat(client.channel().basicGet(source, true).getBody())
                .asString(UTF_8)
                .isEqualTo("a");
    }

    @Test
    void aTransactionWithOneBadFrameChangesNothing(Client client) throws Exception {
        String queue = client.queue();
        for (String bad : List.of("/exchange/" + client.name(), "/nowhere/at-all")) {
            try (var sender = StompSocket.connect(port)) {
                sender.write(frame("BEGIN", "", "transaction:t")
                        + frame("SEND", "", "destination:/amq/queue/" + queue, "transaction:t")
                        + frame("SEND", "", "destination:" + bad, "transaction:t")
                        + frame("COMMIT", "", "transaction:t", "receipt:r"));
                assertThat(sender.lastWords()).containsAnyOf("no exchange", "not a valid destination");
            }
        }
        assertThat(client.depth(queue)).isZero();
    }

    @Test
    void aMessageThatAFullQueueRefusesGetsAnErrorAndNoReceipt(Client client) throws Exception {
        String queue = client.name();
        String destination = "destination:/queue/" + queue;
        stomp.send("/queue/" + queue, "fits", "x-max-length:1", "x-overflow:reject-publish");
        stomp.write(frame("SEND", "", destination));
        assertThat(stomp.answer().header("message")).isEqualTo("Message refused");
        stomp.write(frame("SEND", "", destination, "receipt:1") + frame("DISCONNECT", "", "receipt:2"));
        assertThat(stomp.lastWords()).contains("full queue");
    }

    @Test
    void receiptsKeepTheirOrderAndAllThatPrecedesACloseArrives(Client client) throws Exception {
        String queue = client.name();
        var frames = new StringBuilder();
        for (int i = 0; i < 3000; i++) {
            frames.append(
                    i % 3 == 0
                            ? frame("BEGIN", "", "transaction:" + i, "receipt:" + i)
                            : frame("SEND", "", "destination:/queue/" + queue, "persistent:true", "receipt:" + i));
        }
        stomp.write(frames.toString());
        for (int i = 0; i < 3000; i++) {
            assertThat(stomp.answer().header("receipt-id")).isEqualTo(Integer.toString(i));
        }
        String last = client.name();
        stomp.write(frame("SEND", "", "destination:/queue/" + last).repeat(100));
        stomp.socket.shutdownOutput();
        eventually().until(() -> client.hasQueue(last));
        client.awaitDepth(last, 100);
    }

    @Test
    void aSubscriberThatDoesNotReadLeavesItsMessagesInTheQueue(Client client) throws Exception {
        String queue = client.queue();
        String body = "x".repeat(1 << 20);
        try (var idle = StompSocket.connect(port)) {
            idle.request("SUBSCRIBE", "id:1", "destination:/amq/queue/" + queue);
            for (int i = 0; i < 40; i++) {
                stomp.send("/amq/queue/" + queue, body);
            }
            assertThat(client.depth(queue)).isGreaterThan(20);
            for (int i = 0; i < 40; i++) {
                assertThat(idle.message().body().equals(body)).isTrue();
            }
        }
    }

    @Test
    void heartbeatsGoOutAndASilentClientIsDropped() throws Exception {
        try (var silent = new StompSocket(port)) {
            assertThat(silent.logIn("heart-beat:1,1000").header("heart-beat")).isEqualTo("1000,1000");
            silent.awaitClose();
            assertThat(silent.heartbeats()).isGreaterThan(1);
        }
    }

    @Test
    void permissionsListsAndLimitsAreTheBrokers(Http http) throws Exception {
        String vhost = http.vhost();
        String user = http.user("", vhost).name();
        String[] login = {"login:" + user, "passcode:" + Http.PASSWORD, "host:" + vhost};
        http.put(Http.path("vhost-limits", vhost, "max-connections"), Map.of("value", 1));
        try (var first = StompSocket.connect(port, login);
                var second = new StompSocket(port)) {
            assertThat(second.logIn(login).body()).contains("limit");
            assertThat(http.get(Http.path("vhosts", vhost, "connections")).findValuesAsText("protocol"))
                    .containsExactly("STOMP 1.2");

            first.request("SUBSCRIBE", "id:1", "destination:/queue/q");
            http.put(Http.path("permissions", vhost, user), Map.of("configure", ".*", "write", ".*", "read", ""));
            assertThat(first.lastWords()).contains("ACCESS_REFUSED - read access to queue 'q'");
        }
    }
}
