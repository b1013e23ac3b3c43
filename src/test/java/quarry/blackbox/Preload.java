package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/** Makes a library for {@code LD_PRELOAD} from a file in {@code src/test/c}. */
final class Preload {
    private Preload() {}

    static Path compile(String name) {
        Path library = Path.of("target", name + ".so").toAbsolutePath();
        try {
            Process compiler = new ProcessBuilder(
                            "cc",
                            "-Wall",
                            "-Wextra",
                            "-Werror",
                            "-shared",
                            "-fPIC",
                            "-o",
                            library.toString(),
                            "src/test/c/" + name + ".c")
                    .redirectErrorStream(true)
                    .start();
            String complaints = new String(compiler.getInputStream().readAllBytes(), UTF_8);
            assertThat(compiler.onExit().join().exitValue()).as(complaints).isZero();
            return library;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
