package quarry.net;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.net.Authority.EC_KEY;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.net.Authority.Pair;

class TlsReloaderTest {
    private final Logger logger = Logger.getLogger(TlsReloader.class.getName());
    private final List<String> log = new ArrayList<>();
    private final Handler recorder = new Handler() {
        @Override
        public void publish(LogRecord line) {
            log.add(line.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };

    private Pair inUse;
    private Pair renewed;
    private TlsReloader reloader;

    @BeforeEach
    void start(@TempDir Path folder) throws Exception {
        Authority authority = Authority.root(folder, "Root");
        inUse = authority.server(EC_KEY);
        renewed = authority.server(EC_KEY);
        reloader = new TlsReloader(new TlsFiles(inUse.chain(), inUse.key(), Optional.empty()));
        logger.addHandler(recorder);
    }

    @AfterEach
    void stopRecording() {
        logger.removeHandler(recorder);
    }

    @Test
    void unchangedFilesRenewNothing() {
        assertThat(renewalsInFivePolls()).isEmpty();
    }

    @Test
    void aPairThatIsWrittenOneFileAtATimeIsTakenOnceWithoutAComplaint() throws Exception {
        Files.copy(renewed.chain(), inUse.chain(), REPLACE_EXISTING);
        assertThat(reloader.poll()).isEmpty();
        Files.copy(renewed.key(), inUse.key(), REPLACE_EXISTING);

        assertThat(renewalsInFivePolls()).containsExactly(reloader.keys());
        assertThat(reloader.keys().certificate()).isEqualTo(renewed.certificate());
        assertThat(log).isEmpty();
    }

    @Test
    void eachFaultIsLoggedOnceAndKeepsTheKeysUntilItIsMended() throws Exception {
        TlsKeys before = reloader.keys();
        Files.copy(renewed.chain(), inUse.chain(), REPLACE_EXISTING);
        assertThat(renewalsInFivePolls()).isEmpty();
        Files.delete(inUse.key());
        assertThat(renewalsInFivePolls()).isEmpty();
        Files.writeString(inUse.key(), Files.readString(renewed.key()).substring(0, 150));
        assertThat(renewalsInFivePolls()).isEmpty();

        assertThat(reloader.keys()).isSameAs(before);
        assertThat(log)
                .satisfiesExactly(
                        line -> assertThat(line).contains("does not belong"),
                        line -> assertThat(line).contains("does not exist"),
                        line -> assertThat(line).contains("incomplete"));

        Files.copy(renewed.key(), inUse.key(), REPLACE_EXISTING);
        assertThat(renewalsInFivePolls()).hasSize(1);
    }

    private List<TlsKeys> renewalsInFivePolls() {
        return IntStream.range(0, 5)
                .mapToObj(poll -> reloader.poll())
                .flatMap(Optional::stream)
                .toList();
    }
}
