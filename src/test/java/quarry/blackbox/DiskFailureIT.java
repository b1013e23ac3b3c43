package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A single node whose disk fails, lies, or loses its power right after an answer. */
@BlackBox
@QuarryOnly
@EnabledOnOs(OS.LINUX)
class DiskFailureIT {
    /** Chooses to keep nothing that was not synced. */
    private static final RandomGenerator WORST_CASE = () -> -1;

    private final BrokerProcess broker = new BrokerProcess();
    private final FaultyDisk disk = new FaultyDisk(broker);

    @AfterEach
    void stop() throws IOException {
        try (disk) {
            broker.close();
        }
    }

    private Client losePower() throws IOException {
        broker.kill();
        disk.cutPower(WORST_CASE);
        return broker.start();
    }

    @Test
    void everyAnsweredDeclarationSurvives() throws Exception {
        Client client = broker.start();
        String exchange = client.exchange("fanout");
        String deleted = client.queue("gone");
        String queue = Declarations.boundQueue(client, exchange, "");
        client = losePower();
        client.channel().queueDelete(deleted);
        losePower();
        Http user = broker.http().user("management", "/");
        client = losePower();

        client.publish(exchange, "", "routed");

        assertThat(client.drain(queue)).containsExactly("routed");
        assertThat(client.hasQueue(deleted)).isFalse();
        assertThat(user.status("GET", "whoami")).isEqualTo(200);
    }

    /** This shows that the trials can fail, and that the broker notices a disk which lies. */
    @Test
    void withoutSyncsAConfirmedMessageIsLost() throws Exception {
        Client client = broker.start();
        String queue = client.queue("synced");
        disk.turnOn("ignore-syncs");
        client.publish("", queue, "confirmed");

        broker.kill();
        disk.cutPower(WORST_CASE);

        assertThat(broker.failedStart()).contains("changes that were synced");
        Files.delete(broker.dataFolder().resolve("store/SYNCED"));
        assertThat(broker.start().depth(queue)).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"fail-writes", "fail-syncs"})
    void aFailingDiskConfirmsNothingAndEndsTheBroker(String behaviour) throws Exception {
        Client client = broker.start();
        String queue = client.queue("before");
        disk.turnOn(behaviour);

        assertThatThrownBy(() -> client.publish("", queue, "during")).isInstanceOf(ShutdownSignalException.class);

        assertThat(broker.process().onExit()).succeedsWithin(Client.PATIENCE);
        assertThat(broker.process().exitValue()).isOne();
        assertThat(broker.log())
                .last()
                .asString()
                .contains(broker.dataFolder().resolve("store").toString(), "Input/output error");
        disk.cutPower(WORST_CASE);
        assertThat(broker.start().drain(queue)).singleElement().asString().startsWith("before");
    }
}
