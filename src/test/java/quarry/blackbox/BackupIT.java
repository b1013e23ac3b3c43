package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import com.rabbitmq.client.Channel;
import java.io.InputStream;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BlackBox
@QuarryOnly
class BackupIT {
    record Run(int status, String output) {}

    @AutoClose
    private final BrokerProcess original = new BrokerProcess();

    @AutoClose
    private final BrokerProcess restored = new BrokerProcess();

    @Test
    void aBackupUnderLoadHoldsEveryMessageThatWasConfirmedBeforeIt(@TempDir Path folder) throws Exception {
        Client client = original.start();
        Http user = original.http().user("management", "/");
        String queue = client.queue();
        String busy = client.queue();
        Ledger ledger = new Ledger();
        Ledger otherLedger = new Ledger();
        client.newChannel().basicConsume(busy, true, (tag, got) -> {}, tag -> {});
        List<CompletableFuture<Void>> load =
                List.of(publish(client, queue, ledger), publish(client, busy, otherLedger));
        eventually().until(() -> ledger.confirms() > 2000);

        long confirmedBefore = ledger.confirms();
        Path archive = folder.resolve("backup.zip");
        var answer = Http.exchange(original.http().request("GET", "backup", null), BodyHandlers.ofFile(archive));

        assertThat(answer.statusCode()).isEqualTo(200);
        eventually().untilAsserted(() -> assertThat(checkpoints()).isEmptyDirectory());
        assertThat(restore(archive, original.dataFolder()).output()).contains("is not empty");
        original.kill();
        assertThat(load).allSatisfy(ended -> assertThat(ended).succeedsWithin(Client.PATIENCE));

        Path cut = Files.write(folder.resolve("cut.zip"), Arrays.copyOf(Files.readAllBytes(archive), 100_000));
        Run refused = restore(cut, restored.dataFolder());
        assertThat(refused.status()).isOne();
        assertThat(refused.output()).contains("cut short");
        assertThat(restore(archive, restored.dataFolder()).status()).isZero();

        Client later = restored.start();
        Channel channel = user.connect(later, "/").createChannel();
        int depth = later.depth(queue);
        assertThat((long) depth).isGreaterThanOrEqualTo(confirmedBefore);
        for (int number = 0; number < depth; number++) {
            assertThat(Parcel.read(channel.basicGet(queue, true).getBody())).contains(new Parcel(0, number));
        }
    }

    @Test
    void aCheckpointLastsOnlyAsLongAsItsDownload() throws Exception {
        Client client = original.start();
        String queue = client.queue();
        // More than the sockets take, and nothing that compresses.
        byte[] body = new byte[1024 * 1024];
        for (int i = 0; i < 48; i++) {
            new Random(i).nextBytes(body);
            client.channel().basicPublish("", queue, MINIMAL_PERSISTENT_BASIC, body.clone());
        }
        client.awaitConfirms();

        try (InputStream stalled = startDownload()) {
            assertThat(stalled.readNBytes(2)).asString(UTF_8).isEqualTo("PK");
            client.publish("", queue, "the broker goes on");
            assertThat(checkpoints()).isNotEmptyDirectory();
        }
        eventually().untilAsserted(() -> assertThat(checkpoints()).isEmptyDirectory());

        try (InputStream stalled = startDownload()) {
            assertThat(stalled.read()).isPositive();
            original.kill();
        }
        assertThat(checkpoints()).isNotEmptyDirectory();
        original.start();
        assertThat(checkpoints()).doesNotExist();
    }

    private InputStream startDownload() {
        return Http.exchange(original.http().request("GET", "backup", null), BodyHandlers.ofInputStream())
                .body();
    }

    private Path checkpoints() {
        return original.dataFolder().resolve("checkpoints");
    }

    private static CompletableFuture<Void> publish(Client client, String queue, Ledger ledger) throws Exception {
        return new LedgerPublisher(ledger, 0, "", queue, List.of(queue), new SplittableRandom(0))
                .start(client.connect().createChannel());
    }

    static Run restore(Path archive, Path dataFolder) throws Exception {
        var command =
                new ProcessBuilder(System.getProperty("quarry.command", "bin/quarry"), "restore", archive.toString());
        command.environment().put("QUARRY_DATA_DIR", dataFolder.toString());
        Process process = command.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Run(process.waitFor(), output);
    }
}
