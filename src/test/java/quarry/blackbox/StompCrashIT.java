package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.StompSocket.frame;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A durable subscription keeps every message that has had its receipt. */
@BlackBox
class StompCrashIT {
    private static final int MESSAGES = 2000;
    private static final String[] DURABLE = {
        "id:d1", "destination:/topic/news.*", "durable:true", "auto-delete:false", "ack:client"
    };

    /** What RabbitMQ 4.2.5 calls that subscription's queue. */
    private static final String QUEUE = "stomp-subscription-E0axQoRToZAAUaWsODAewg";

    @Test
    void acrossAKill() throws Exception {
        try (var broker = new BrokerProcess()) {
            int port = broker.port("STOMP");
            broker.start();
            subscribeAndLeave(port);
            try (var sender = StompSocket.connect(port)) {
                send(sender, 0, MESSAGES);
                awaitReceipts(sender, 0, MESSAGES / 2);
                broker.killAndRestart();
            }
            try (var subscriber = StompSocket.connect(port)) {
                subscriber.request("SUBSCRIBE", DURABLE);
                assertReceives(subscriber, MESSAGES / 2);
                assertThat(broker.client().hasQueue(QUEUE)).isTrue();
                subscriber.request("UNSUBSCRIBE", DURABLE);
                assertThat(broker.client().hasQueue(QUEUE)).isFalse();
            }
        }
    }

    @Test
    void acrossAFailoverThatNeitherClientNotices() throws Exception {
        try (var cluster = new ClusterProcesses(3)) {
            int[] ports = IntStream.range(0, 3)
                    .map(node -> cluster.node(node).port("STOMP"))
                    .toArray();
            cluster.start();
            subscribeAndLeave(ports[0]);
            int leader = cluster.leaderOf(QUEUE, 0);
            try (var sender = StompSocket.connect(ports[(leader + 1) % 3]);
                    var subscriber = StompSocket.connect(ports[(leader + 2) % 3])) {
                subscriber.request("SUBSCRIBE", DURABLE);
                send(sender, 0, MESSAGES / 2);
                awaitReceipts(sender, 0, MESSAGES / 4);
                cluster.node(leader).kill();
                send(sender, MESSAGES / 2, MESSAGES);
                awaitReceipts(sender, MESSAGES / 4, MESSAGES);
                assertReceives(subscriber, MESSAGES);
            }
            try (var late = StompSocket.connect(ports[(leader + 1) % 3])) {
                late.request("SUBSCRIBE", DURABLE);
                assertReceives(late, MESSAGES);
            }
        }
    }

    private static void subscribeAndLeave(int port) throws IOException {
        try (var subscriber = StompSocket.connect(port)) {
            subscriber.request("SUBSCRIBE", DURABLE);
            subscriber.request("DISCONNECT");
        }
    }

    private static void send(StompSocket sender, int from, int to) throws IOException {
        for (int i = from; i < to; i++) {
            sender.write(frame(
                    "SEND", Integer.toString(i), "destination:/topic/news.today", "persistent:true", "receipt:" + i));
        }
    }

    private static void awaitReceipts(StompSocket sender, int from, int to) throws IOException {
        for (int i = from; i < to; i++) {
            StompSocket.Frame answer = sender.answer();
            assertThat(answer.command() + " " + answer.header("receipt-id"))
                    .as(answer.body())
                    .isEqualTo("RECEIPT " + i);
        }
    }

    /** Some may come twice. */
    private static void assertReceives(StompSocket subscriber, int count) throws IOException {
        Set<Integer> received = new LinkedHashSet<>();
        while (received.size() < count) {
            received.add(Integer.valueOf(subscriber.message().body()));
        }
        assertThat(received)
                .containsExactlyElementsOf(IntStream.range(0, count).boxed().toList());
    }
}
