package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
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
    @DisabledIfSystemProperty(
            named = "quarry.command",
            matches = ".*-runner",
            disabledReason = "JAVA_OPTS sets the heap")
    void aFillingHeapBlocksPublishersUntilTheMemoryIsGivenBack() throws Exception {
        broker.set("JAVA_OPTS", "-Xmx160m");
        Client client = broker.start();
        String queue = client.queue();
        var hoardersSocket = new AtomicReference<Socket>();
        Channel hoarder = client.connect(settings -> settings.setSocketConfigurator(hoardersSocket::set))
                .createChannel();
        hoarder.txSelect();
        Channel publisher = watchedConnection(client).createChannel();

        // An open transaction cannot be paged out. This one takes the heap past the alarm's 60%, but not past its end.
        byte[] body = new byte[MIB / 8];
        // The alarm may block it midway, and then it ends with its socket.
        new Thread(new FutureTask<>(() -> {
                    for (int i = 0; i < 8 * 88; i++) {
                        hoarder.basicPublish("", queue, null, body);
                    }
                    return null;
                }))
                .start();
        eventually().untilAsserted(() -> {
            publisher.basicPublish("", "nowhere", null, new byte[0]);
            assertThat(notices).containsExactly("low on memory");
        });

        hoardersSocket.get().setSoLinger(true, 0);
        hoardersSocket.get().close();
        eventually().untilAsserted(() -> assertThat(notices).containsExactly("low on memory", "unblocked"));
        assertThat(client.depth(queue)).isZero();
    }
}
