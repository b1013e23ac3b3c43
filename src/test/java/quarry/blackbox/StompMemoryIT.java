package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.StompSocket.frame;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** STOMP clients cannot fill the heap or the disk. */
@BlackBox
class StompMemoryIT {
    private static final String USED_UP = "partly sent messages have used up";

    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    private final int port = broker.port("STOMP");

    @Test
    @JvmOnly
    void unfinishedFramesAndTransactionsAreBoundedAndGiveTheirMemoryBack() throws Exception {
        broker.set("JAVA_OPTS", "-Xmx256m");
        broker.start();
        String send = frame("SEND", "x".repeat(12 << 20), "destination:/topic/t", "transaction:t");
        for (String hoard : List.of(send, send.substring(0, send.length() - 1))) {
            long refusedBefore = refusals();
            List<StompSocket> hoarders = new ArrayList<>();
            for (int i = 0; i < 25; i++) {
                hoarders.add(StompSocket.connect(port));
                writeUnlessRefused(hoarders.get(i), frame("BEGIN", "", "transaction:t") + hoard);
            }
            eventually().until(() -> refusals() >= refusedBefore + 20);
            for (StompSocket hoarder : hoarders) {
                hoarder.close();
            }
            eventually()
                    .until(() -> !broker.http().get("connections").toString().contains("STOMP"));
        }
        try (var stomp = StompSocket.connect(port)) {
            stomp.request("BEGIN", "transaction:t");
            stomp.write(send + send);
            stomp.request("COMMIT", "transaction:t");
        }
    }

    @Test
    void anAlarmHoldsUpSendsButNotSubscribers() throws Exception {
        broker.set("QUARRY_DISK_FREE_LIMIT", "1000000G");
        Client client = broker.start();
        String queue = client.queue();
        try (var sender = StompSocket.connect(port);
                var subscriber = StompSocket.connect(port)) {
            sender.write(frame("SEND", "", "destination:/amq/queue/" + queue, "receipt:r"));
            eventually()
                    .until(() -> broker.http()
                            .get("connections")
                            .findValuesAsText("state")
                            .contains("blocked"));
            assertThat(client.depth(queue)).isZero();
            subscriber.request("SUBSCRIBE", "id:1", "destination:/amq/queue/" + queue);
            assertThat(sender.socket.getInputStream().available()).isZero();
        }
    }

    private long refusals() throws IOException {
        return broker.log().stream().filter(line -> line.contains(USED_UP)).count();
    }

    private static void writeUnlessRefused(StompSocket stomp, String frames) {
        try {
            stomp.write(frames);
        } catch (IOException closedByTheBroker) {
            // Its log says why, and the test counts those lines.
        }
    }
}
