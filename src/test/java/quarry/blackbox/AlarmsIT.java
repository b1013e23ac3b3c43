package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BlackBox
@QuarryOnly
class AlarmsIT {
    private static final int MIB = 1024 * 1024;

    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    private final List<String> notices = new CopyOnWriteArrayList<>();

    private Connection watchedConnection(Client client) throws Exception {
        Connection connection = client.connect(settings -> settings.setRequestedHeartbeat(1));
        connection.addBlockedListener(notices::add, () -> notices.add("unblocked"));
        return connection;
    }

    @Test
    void aFillingDiskBlocksPublishersButNotConsumersUntilThereIsRoomAgain(@TempDir Path sameDisk) throws Exception {
        broker.set("QUARRY_DISK_FREE_LIMIT", sameDisk.toFile().getUsableSpace() - 1024L * MIB);
        Client client = broker.start();
        String queue = client.queue("before");
        Channel publisher = watchedConnection(client).createChannel();
        publisher.confirmSelect();

        Path ballast = sameDisk.resolve("ballast");
        assertThat(new ProcessBuilder("fallocate", "--length", "2G", ballast.toString())
                        .start()
                        .waitFor())
                .isZero();
        eventually().untilAsserted(() -> assertThat(broker.log()).anyMatch(line -> line.contains("disk alarm blocks")));
        publisher.basicPublish("", queue, null, "during".getBytes(UTF_8));
        eventually().untilAsserted(() -> assertThat(notices).containsExactly("low on disk"));
        assertThat(client.drain(queue)).containsExactly("before");
        assertThat(client.depth(queue)).isZero();

        Files.delete(ballast);
        publisher.waitForConfirmsOrDie(Client.PATIENCE.toMillis());
        assertThat(notices).containsExactly("low on disk", "unblocked");
        assertThat(client.drain(queue)).containsExactly("during");
    }

    @Test
    @JvmOnly
    void aFillingHeapBlocksPublishersUntilTheMemoryIsGivenBack() throws Exception {
        // Queues may use the whole heap here, so nothing is paged out before the alarm.
        broker.set("JAVA_OPTS", "-Xmx256m");
        broker.set("QUARRY_MESSAGE_MEMORY", "4G");
        Client client = broker.start();
        String queue = client.queue();
        Channel publisher = watchedConnection(client).createChannel();
        byte[] body = new byte[MIB / 8];

        for (int i = 0; i < 8 * 110; i++) {
            publisher.basicPublish("", queue, null, body);
        }
        // Slowly from here, so that little is on its way when the block comes.
        eventually().untilAsserted(() -> {
            if (notices.isEmpty()) {
                publisher.basicPublish("", queue, null, body);
            }
            assertThat(notices).containsExactly("low on memory");
        });

        client.channel().queuePurge(queue);
        eventually().untilAsserted(() -> assertThat(notices).containsExactly("low on memory", "unblocked"));
    }
}
