package quarry.blackbox;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;

/** The time of day as one broker sees it, which can be set while it runs. */
final class MovableClock {
    private static final Path LIBRARY = Preload.compile("movable-clock");

    private final ByteBuffer offset;

    /** It is in use from the broker's next start, and keeps a file in {@code folder}. */
    MovableClock(BrokerProcess broker, Path folder) throws IOException {
        Path file = Files.write(folder.resolve("clock"), new byte[Long.BYTES]);
        try (var channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            offset = channel.map(FileChannel.MapMode.READ_WRITE, 0, Long.BYTES).order(ByteOrder.nativeOrder());
        }
        broker.set("LD_PRELOAD", LIBRARY);
        broker.set("MOVABLE_CLOCK_FILE", file);
    }

    void setAheadBy(Duration ahead) {
        offset.putLong(0, ahead.toSeconds());
    }
}
