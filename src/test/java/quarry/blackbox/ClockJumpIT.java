package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Letter.letter;

import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The system's clock is set a day ahead, and then two back, under a broker whose timers all have an hour to run. */
@BlackBox
@QuarryOnly
class ClockJumpIT {
    private static final Duration DAY = Duration.ofDays(1);
    private static final int HOUR_SECONDS = 3600;
    private static final int HOUR_MILLIS = HOUR_SECONDS * 1000;

    /** The broker looks at each client's heartbeats at least once in this time. */
    private static final Duration DELAY = Duration.ofMillis(3500);

    private static final List<String> QUEUES = List.of("queue-ttl", "message-ttl", "unused", "held");

    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    @AutoClose("shutdownNow")
    private final ScheduledExecutorService pacemaker = Executors.newSingleThreadScheduledExecutor();

    private final int mqttPort = broker.port("MQTT");
    private final int stompPort = broker.port("STOMP");
    private MovableClock clock;
    private Client client;

    @Test
    void nothingExpiresOrComesLateAndARestartLosesNothing(@TempDir Path folder) throws Exception {
        clock = new MovableClock(broker, folder);
        broker.set("TZ", "UTC");
        client = broker.start();
        setTimers();
        Channel holder =
                client.connect(settings -> settings.setRequestedHeartbeat(6)).createChannel();
        Inbox.consume(holder, "held").take();
        try (var device = Device.connect(mqttPort, "awake", options -> options.keepAlive(8));
                var stomp = StompSocket.connect(stompPort, "heart-beat:6000,0")) {
            keepBeating(stomp);
            device.subscribe("will");
            Inbox delayed = Inbox.consume(client.newChannel(), "delayed");
            for (Duration ahead : List.of(DAY, DAY.negated())) {
                jumpDuringADelay(ahead, delayed);

                assertThat(holder.queueDeclarePassive("held").getConsumerCount())
                        .isOne();
                stomp.send("/topic/any", "still here");
                device.publish("will", "no will came first");
                assertThat(device.take(1)).containsExactly("no will came first");
                assertThat(broker.http().get("queues/%2F").findValuesAsText("name"))
                        .containsAll(QUEUES);
                assertThat(client.depth("queue-ttl")).isOne();
                assertThat(client.depth("message-ttl")).isOne();
                assertThat(client.depth("held")).isZero();
            }
        }

        client = broker.restart();
        assertNothingIsLost();
        assertNewTimersRun();
        assertThat(broker.log()).noneMatch(line -> line.contains(" ERROR "));
    }

    private void setTimers() throws Exception {
        declare("queue-ttl", Map.of("x-message-ttl", HOUR_MILLIS));
        declare("message-ttl", Map.of());
        declare("unused", Map.of("x-expires", HOUR_MILLIS));
        declare("held", Map.of("x-consumer-timeout", HOUR_MILLIS));
        declare("delayed", Map.of());
        for (String queue : QUEUES) {
            (queue.equals("message-ttl") ? letter(queue).expiration(HOUR_MILLIS) : letter(queue)).send(client, queue);
        }
        client.channel().exchangeDeclare("later", "x-delayed-message", true, false, Map.of("x-delayed-type", "fanout"));
        client.channel().queueBind("delayed", "later", "");

        Device.connect(
                        mqttPort,
                        "asleep",
                        options -> options.cleanStart(false)
                                .sessionExpiryInterval(HOUR_SECONDS)
                                .willPublish()
                                .topic("will")
                                .delayInterval(HOUR_SECONDS)
                                .applyWillPublish())
                .subscribe("news")
                .die();
        try (var device = Device.connect(mqttPort)) {
            device.publish(Device.message("news", "missed").messageExpiryInterval(HOUR_SECONDS));
            device.publish(Device.message("state", "on")
                    .messageExpiryInterval(HOUR_SECONDS)
                    .retain(true));
        }
    }

    private void declare(String queue, Map<String, Object> arguments) throws Exception {
        client.channel().queueDeclare(queue, true, false, false, arguments);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It beats until the socket is closed.
    private void keepBeating(StompSocket stomp) {
        pacemaker.schedule(
                () -> {
                    stomp.write("\n");
                    keepBeating(stomp);
                    return null;
                },
                1,
                TimeUnit.SECONDS);
    }

    private void jumpDuringADelay(Duration ahead, Inbox delayed) throws Exception {
        int earlierWarnings = clockWarnings().size();
        long startNanos = System.nanoTime();
        letter("on time").delay(DELAY.toMillis()).send(client, "later", "");
        clock.setAheadBy(ahead);
        // A timer sleeps by the monotonic clock, so its owner gets a reason to look at the time.
        letter("a reason").delay(HOUR_MILLIS).send(client, "later", "");
        Device.resume(mqttPort, Device.name()).close();
        for (String queue : QUEUES) {
            broker.http().get(Http.path("queues", "/", queue, "messages"));
        }

        assertThat(delayed.take(1)).containsExactly("on time");
        // The broker's clock follows the system's by running up to a hundredth faster.
        assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
                .isGreaterThan(DELAY.multipliedBy(98).dividedBy(100));
        eventually().untilAsserted(() -> assertThat(clockWarnings()).hasSize(earlierWarnings + 1));
        String warning = clockWarnings().get(earlierWarnings);
        assertThat(warning).containsPattern(ahead.isNegative() ? "is -86\\d{3} s" : "is \\+86\\d{3} s");
        assertThat(LocalDateTime.parse(warning.substring(0, 19).replace(' ', 'T')))
                .as("the system's time, by the log")
                .isCloseTo(LocalDateTime.now(ZoneOffset.UTC).plus(ahead), within(5, ChronoUnit.MINUTES));
    }

    private List<String> clockWarnings() throws IOException {
        return broker.log().stream()
                .filter(line -> line.contains("The system clock was set"))
                .toList();
    }

    private void assertNothingIsLost() throws Exception {
        for (String queue : QUEUES) {
            assertThat(client.drain(queue)).singleElement().asString().startsWith(queue);
        }
        new Metrics(broker).await("quarry_messages_postponed", 2);
        try (var device = Device.resume(mqttPort, "asleep")) {
            assertThat(device.welcome.isSessionPresent()).isTrue();
            assertThat(device.take(1)).containsExactly("missed");
            assertThat(device.subscribe("state").take(1)).containsExactly("on retained");
        }
    }

    /** They are due before everything that the last run did. */
    private void assertNewTimersRun() throws Exception {
        client.channel().queuePurge("delayed");
        letter("after the restart").delay(100).send(client, "later", "");
        client.awaitDepth("delayed", 1);
        letter("brief").expiration(100).send(client, "message-ttl");
        client.awaitDepth("message-ttl", 0);
    }
}
