package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Http.json;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A data folder of format 1, as {@code format-1/write.py} made it, opens whole. Its timers run until 2036. */
@QuarryOnly
class OlderFormatIT extends StoredFolder {
    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    @Override
    List<BrokerProcess> nodes() {
        return List.of(broker);
    }

    /** The first start migrates, and the tests see what the second makes of that. */
    @BeforeAll
    void migrateAndCrash() throws IOException {
        unpack("/format-1/data.zip", "", broker.dataFolder());
        assertThat(identity()).contains("format=1");
        broker.set("QUARRY_DEFAULT_USER", "newcomer");
        broker.start();
        client = broker.killAndRestart();
        guest = broker.http();
    }

    private List<String> identity() throws IOException {
        return Files.readAllLines(broker.dataFolder().resolve("identity"));
    }

    @Test
    void theFolderNowKeepsTheOlderProgramOut() throws IOException {
        assertThat(identity()).contains("format=2");
    }

    @Test
    void itsOneUserAdministersItsOneVhost() {
        assertThat(guest.get("users").findValuesAsText("name")).containsExactly("guest");
        assertThat(guest.get("permissions"))
                .isEqualTo(json("[{user: 'guest', vhost: '/', configure: '.*', write: '.*', read: '.*'}]"));
    }
}
