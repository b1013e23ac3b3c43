package quarry.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PodProcessTest {
    @Test
    void aNativeExecutableIsToldFromTheLauncherOfTheSameName(@TempDir Path archive) throws IOException {
        Path executable = Files.createDirectory(archive.resolve("bin")).resolve("quarry");
        Files.write(executable, new byte[] {0x7F, 'E', 'L', 'F'});

        assertThat(PodProcess.isScript(executable)).isFalse();
        assertThat(PodProcess.isScript(Path.of("bin/quarry"))).isTrue();
    }
}
