package quarry.blackbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;

/** One way to spoil one kind of file in a data folder. */
record Damage(Damage.Kind kind, Damage.Way way) {
    enum Way {
        FLIPPED_BYTE,
        CUT_TAIL
    }

    /** The largest file whose name matches, and which holds the text. A table's properties name its family. */
    enum Kind {
        IDENTITY("identity", ""),
        CURRENT("CURRENT", ""),
        MANIFEST("MANIFEST-\\d+", ""),
        LOG("\\d+\\.log", ""),
        MESSAGE_TABLE("\\d+\\.sst", "chunks"),
        STATE_TABLE("\\d+\\.sst", "queue_state"),
        DEFINITIONS_TABLE("\\d+\\.sst", "definitions"),
        BLOB("\\d+\\.blob", ""),
        OPTIONS("OPTIONS-\\d+", ""),
        SYNCED("SYNCED", ""),
        SPARE_MANIFEST("SPARE-MANIFEST", ""),
        RAFT_LOG("log_.*", ""),
        RAFT_VOTE("raft-meta", ""),
        RAFT_CONFIGURATION("raft-meta.conf", ""),
        RAFT_MEMBER("member", ""),
        RAFT_ROSTER("roster", "");

        private final String name;
        private final String content;

        Kind(String name, String content) {
            this.name = name;
            this.content = content;
        }

        Optional<Path> findIn(Path folder) throws IOException {
            try (Stream<Path> files = Files.walk(folder)) {
                return files.filter(file -> !file.toString().contains("set-aside")
                                && file.getFileName().toString().matches(name))
                        .filter(file -> content.isEmpty()
                                || Assertions.contentOf(file.toFile(), ISO_8859_1)
                                        .contains(content))
                        .max(Comparator.comparingLong(file -> file.toFile().length()));
            }
        }
    }

    static Stream<Damage> ofEveryWay(Stream<Kind> kinds) {
        return kinds.flatMap(kind -> Stream.of(Way.values()).map(way -> new Damage(kind, way)));
    }

    /** Returns the file's name. A table's data comes first, and a small one is mostly properties that nobody reads. */
    String inflict(Path folder, RandomGenerator random) throws IOException {
        Path file = kind.findIn(folder).orElseThrow();
        byte[] bytes = Files.readAllBytes(file);
        if (way == Way.CUT_TAIL) {
            Files.write(file, Arrays.copyOf(bytes, bytes.length / 2 + random.nextInt(1 + bytes.length / 4)));
        } else {
            boolean isSmallTable = file.toString().endsWith(".sst") && bytes.length < 20_000;
            bytes[random.nextInt(isSmallTable ? 20 : bytes.length * 3 / 4)] ^= (byte) (1 + random.nextInt(255));
            Files.write(file, bytes);
        }
        return file.getFileName().toString();
    }
}
