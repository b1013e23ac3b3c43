package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Frames.method;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.Basic;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Crowds of bad clients against a broker that has 512 MB. All the while a good client publishes, consumes and commits,
 * and must never fail. {@code -Dtrials=long} makes the crowds five times as large.
 */
@BlackBox
@QuarryOnly
@JvmOnly
@EnabledOnOs(OS.LINUX)
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BadClientsIT {
    private static final int CROWD = Trials.size(400, 2000);
    private static final String USED_UP = "partly sent messages have used up";
    private static final byte[] FULL_FRAME = Frames.frame(AMQP.FRAME_BODY, 1, new byte[100_000]);

    private final BrokerProcess broker = new BrokerProcess();
    private final Crowd crowd = new Crowd();
    private final AtomicInteger goodRounds = new AtomicInteger();
    private CompletableFuture<Void> goodClient;
    private Client client;
    private volatile boolean over;

    @BeforeEach
    void start() throws Exception {
        broker.set("JAVA_OPTS", "-XX:MaxRAM=512m -XX:TieredStopAtLevel=1");
        List.of("MQTT", "STOMP", "STOMP_WS").forEach(broker::port);
        client = broker.start();
        Channel channel = client.connect().createChannel();
        String queue = channel.queueDeclare("good", true, false, false, null).getQueue();
        channel.txSelect();
        Inbox inbox = Inbox.consume(channel, queue);
        goodClient = CompletableFuture.runAsync(
                () -> assertThatNoException().isThrownBy(() -> behave(inbox)),
                task -> new Thread(task, "good client").start());
    }

    private void behave(Inbox inbox) throws Exception {
        for (int number = 0; !over; number = goodRounds.incrementAndGet()) {
            Parcel parcel = new Parcel(0, number);
            inbox.getChannel()
                    .basicPublish(
                            "",
                            "good",
                            MessageProperties.PERSISTENT_BASIC,
                            parcel.body(number % 10 == 0 ? 200_000 : 100));
            inbox.getChannel().txCommit();
            Delivery delivery = inbox.take();
            assertThat(Parcel.read(delivery.getBody())).contains(parcel);
            inbox.ack(delivery);
            inbox.getChannel().txCommit();
            Thread.sleep(20);
        }
    }

    @AfterEach
    void theBrokerAndTheGoodClientAreWell() throws Exception {
        try (broker;
                crowd) {
            int before = goodRounds.get();
            eventually()
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> goodRounds.get() > before + 10 || goodClient.isDone());
            over = true;
            assertThat(goodClient).succeedsWithin(Client.PATIENCE);
            eventually()
                    .ignoreExceptions()
                    .untilAsserted(() -> client.connect().createChannel().queueDeclarePassive("good"));
            long peakBytes = new Usage(broker).peakResidentBytes();
            System.out.println("At most " + peakBytes / Usage.MIB + " MiB were resident");
            assertThat(peakBytes).isLessThan(512 * Usage.MIB);
            assertThat(broker.log()).noneMatch(line -> line.contains(" ERROR "));
        }
    }

    private void awaitLog(String words) {
        eventually()
                .pollInterval(Duration.ofMillis(100))
                .until(() -> broker.log().stream().anyMatch(line -> line.contains(words)));
    }

    private String backlog(int count, int size) throws Exception {
        String queue = client.queue();
        byte[] body = Frames.publish("", queue, "x".repeat(Math.min(size, 100_000)));
        Wire wire = client.wire();
        for (int sent = 0; sent < count && size <= 100_000; sent += 100) {
            wire.send(Collections.nCopies(100, body).toArray(byte[][]::new));
        }
        for (int sent = 0; sent < count && size > 100_000; sent++) {
            client.channel().basicPublish("", queue, null, new byte[size]);
        }
        client.awaitDepth(queue, count);
        return queue;
    }

    private static byte[] consume(String queue) {
        return Frames.methods(new Basic.Consume.Builder().queue(queue).nowait().build());
    }

    @Test
    void publishersThatNeverStop() throws Exception {
        String queue = client.queue();
        byte[] burst = Frames.join(Collections.nCopies(200, Frames.publish("", queue, "x".repeat(1000)))
                .toArray(byte[][]::new));
        crowd.add(CROWD, client::wire, wire -> {
            while (!over) {
                wire.send(burst);
            }
        });

        eventually().atMost(Duration.ofMinutes(5)).until(() -> client.depth(queue) > 1000 * CROWD);
        assertThat(broker.log()).noneMatch(line -> line.contains(" is closed"));
    }

    @ParameterizedTest
    @ValueSource(ints = {10_000, 8_000_000})
    void consumersThatNeverRead(int size) throws Exception {
        boolean large = size > 1_000_000;
        String queue = backlog(large ? 50 : 40_000, size);
        int consumersEach = large ? 1 : 400;

        crowd.add(
                large ? 50 : 25,
                client::wire,
                wire -> wire.send(
                        Collections.nCopies(consumersEach, consume(queue)).toArray(byte[][]::new)));

        awaitLog(USED_UP);
    }

    /** They are no bad clients, but together they ask for more than there is. */
    @Test
    void workersOfHugeMessagesWaitTheirTurn() throws Exception {
        String queue = backlog(16, 16 << 20);

        crowd.add(16, client::wire, wire -> {
            wire.send(consume(queue));
            wire.discardInput();
        });

        client.awaitDepth(queue, 0);
        assertThat(broker.log()).noneMatch(line -> line.contains(USED_UP));
    }

    @Test
    void consumersThatNeverAcknowledge() throws Exception {
        int count = CROWD * 2500;
        String queue = backlog(count, 1);

        crowd.add(CROWD, client::wire, wire -> {
            wire.send(consume(queue));
            wire.discardInput();
        });

        eventually().until(() -> client.depth(queue) < count - 80_000);
        eventually().during(Duration.ofSeconds(2)).until(() -> client.depth(queue) > count - 200_000);
        Wire getter = client.wire();
        assertThatThrownBy(() -> IntStream.range(0, 3000)
                        .forEach(i -> assertThatNoException().isThrownBy(() -> getter.get(queue))))
                .hasMessageContaining("unacknowledged deliveries have used up their memory");
    }

    @Test
    void halfSentMessages() throws Exception {
        crowd.add(CROWD, client::wire, wire -> {
            wire.send(Frames.publishMethod(1, "q"), Frames.header(1, 16 << 20));
            for (int frame = 0; frame < 20; frame++) {
                wire.send(FULL_FRAME);
            }
        });
        crowd.add(5, client::wire, wire -> {
            for (int channel = 2; channel <= Wire.CHANNEL_MAX; channel++) {
                wire.openChannel(channel);
                wire.send(Frames.publishMethod(channel, "q"), Frames.header(channel, 60_000));
            }
        });
        crowd.await();

        awaitLog(USED_UP);
    }

    @Test
    void halfSentPacketsAndFramesOfTheOtherProtocols() throws Exception {
        String packet = "30 80808007" + Packets.text("t") + "00".repeat(2_000_000);
        String frame = "SEND\ndestination:/topic/t\n\n" + "x".repeat(2_000_000);
        crowd.add(CROWD / 4, () -> Packets.connect(broker.port("MQTT"), 4), socket -> socket.send(packet));
        crowd.add(CROWD / 4, () -> StompSocket.connect(broker.port("STOMP")), socket -> socket.write(frame));
        crowd.await();

        awaitLog(USED_UP);
    }

    @Test
    void halfSentWebSocketFrames() throws Exception {
        byte[] start =
                Frames.join(Frames.bytes(0x81, 0xFF), Frames.int32(0), Frames.int32(16 << 20), new byte[4_000_000]);
        crowd.add(CROWD / 4, this::webSocket, socket -> socket.getOutputStream().write(start))
                .await();

        awaitLog(USED_UP);
    }

    /** Logged in, by a frame whose mask is zero. */
    private Socket webSocket() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), broker.port("STOMP_WS"));
        String upgrade = """
                GET /ws HTTP/1.1
                Host: localhost
                Upgrade: websocket
                Connection: Upgrade
                Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==
                Sec-WebSocket-Version: 13

                """;
        socket.getOutputStream().write(upgrade.replace("\n", "\r\n").getBytes(UTF_8));
        Scanner answers = new Scanner(socket.getInputStream(), StandardCharsets.ISO_8859_1);
        assertThat(answers.findWithinHorizon("\r\n\r\n", 0)).isNotNull();
        byte[] login = StompSocket.frame("CONNECT", "", "login:guest", "passcode:guest")
                .getBytes(UTF_8);
        socket.getOutputStream().write(Frames.join(Frames.bytes(0x81, 0x80 | login.length), new byte[4], login));
        assertThat(answers.findWithinHorizon("CONNECTED", 0)).isNotNull();
        return socket;
    }

    @Test
    void transactionsThatNeverEnd() throws Exception {
        byte[] message = Frames.publish("", client.queue(), "x".repeat(100_000));
        crowd.add(CROWD, client::wire, wire -> {
                    wire.send(Frames.methods(new AMQP.Tx.Select.Builder().build()));
                    wire.send(Collections.nCopies(10, message).toArray(byte[][]::new));
                })
                .await();

        awaitLog(USED_UP);
    }

    @Test
    void connectionsThatNeverLogIn() throws Exception {
        byte[] halfAFrame = Arrays.copyOf(Frames.frame(AMQP.FRAME_METHOD, 0, new byte[16_000]), 15_000);
        for (int wave = 0; wave < 3; wave++) {
            crowd.add(2 * CROWD, client::socket, wire -> wire.send(Frames.PROTOCOL_HEADER, halfAFrame))
                    .await();
        }

        awaitLog("Connections are turned away");
    }

    @Test
    void aStormOfConnections() throws Exception {
        var opened = new AtomicInteger();
        crowd.add(8, client::socket, unused -> {
                    while (opened.incrementAndGet() < 10 * CROWD) {
                        try (var passing = new Client(broker.amqpUri())) {
                            passing.wire()
                                    .send(Frames.methods(new AMQP.Queue.Declare.Builder()
                                            .exclusive()
                                            .build()));
                        }
                    }
                })
                .await();

        assertThat(opened).hasValueGreaterThanOrEqualTo(10 * CROWD);
        new Metrics(broker).await("rabbitmq_queues", 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"channel", "consumer", "queue", "exchange", "binding"})
    void aStormOfDeclarations(String kind) throws Exception {
        String queue = client.queue();
        var numbers = new AtomicInteger();
        crowd.add(40, client::wire, wire -> {
            for (int channel = 2; channel <= Wire.CHANNEL_MAX && !over; channel++) {
                wire.send(declaration(kind, channel, "storm-" + numbers.incrementAndGet(), queue));
            }
        });

        awaitLog("no memory for another " + kind);
    }

    private static byte[] declaration(String kind, int channel, String name, String queue) {
        return switch (kind) {
            case "channel" -> method(channel, new AMQP.Channel.Open.Builder().build());
            case "consumer" -> consume(queue);
            case "queue" ->
                method(1, new AMQP.Queue.Declare.Builder().queue(name).nowait().build());
            case "exchange" ->
                method(
                        1,
                        new AMQP.Exchange.Declare.Builder()
                                .exchange(name)
                                .nowait()
                                .build());
            default ->
                method(
                        1,
                        new AMQP.Queue.Bind.Builder()
                                .queue(queue)
                                .exchange("amq.topic")
                                .routingKey(name + ".a".repeat(120))
                                .nowait()
                                .build());
        };
    }

    @Test
    void mqttSessionsThatAreLeftBehind() throws Exception {
        String will = Packets.text("t") + Packets.text("x".repeat(60_000));
        Throwable refusal = catchThrowable(() -> {
            for (int i = 0; i < 2000; i++) {
                crowd.add(
                        1,
                        () -> new Packets(broker.port("MQTT")).greet(Packets.hello(4, "c40000", Device.name(), will)),
                        socket -> {});
            }
        });

        assertThat(refusal).isInstanceOf(AssertionError.class);
        awaitLog("no memory for another session");
    }

    @Test
    void hostilePatterns() throws Exception {
        String queue = client.queue();
        for (int words = 1; words < 60; words++) {
            client.channel().queueBind(queue, "amq.topic", "#.*.".repeat(words) + "z");
        }
        broker.http()
                .put(
                        "policies/%2F/hostile",
                        Map.of("pattern", "^(a|aa|a*)*(|)(|)(|)(|)b$", "definition", Map.of("max-length", 1)));

        for (int i = 0; i < 100; i++) {
            client.channel().basicPublish("amq.topic", "a.".repeat(120) + i, null, new byte[0]);
            client.channel().queueDeclare("a".repeat(150 + i), false, true, false, null);
        }
        client.publish("amq.topic", "a.".repeat(120) + "z", "routed");

        assertThat(client.drain(queue)).containsExactly("routed");
    }
}
