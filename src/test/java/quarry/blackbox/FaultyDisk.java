package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.random.RandomGenerator;

/**
 * The disk under a broker's data folder, which can lose its power or fail. A killed process leaves its writes in the
 * page cache, so a preloaded library notes which of them no sync has covered. Names and lengths that were cut persist
 * at once, as on a file system that journals them.
 */
final class FaultyDisk implements AutoCloseable {
    private static final Path LIBRARY = Preload.compile("faulty-disk");

    private record Overwrite(long offset, ByteBuffer former) {}

    private final Path notes;

    /** It is in use from the broker's next start. */
    FaultyDisk(BrokerProcess broker) {
        notes = Path.of(broker.dataFolder() + "-unsynced");
        assertThat(notes.toFile().mkdir()).isTrue();
        broker.set("LD_PRELOAD", LIBRARY);
        broker.set("FAULTY_DISK_FOLDER", broker.dataFolder() + "/");
        broker.set("FAULTY_DISK_NOTES", notes);
    }

    /** One of {@code fail-writes}, {@code fail-syncs} and {@code ignore-syncs}. It lasts until the power is cut. */
    void turnOn(String behaviour) throws IOException {
        Files.createFile(notes.resolve(behaviour));
    }

    /** How much the data folder may hold from now on. Less than it has is as if something else had filled the disk. */
    void limitTo(long bytes) throws IOException {
        try (var capacity = new RandomAccessFile(notes.resolve("capacity").toFile(), "rw")) {
            capacity.setLength(bytes);
        }
    }

    /** For a broker that is dead. Each file keeps none of what was not synced, or the beginning of it. */
    void cutPower(RandomGenerator random) throws IOException {
        for (File undo : notes.toFile().listFiles((folder, name) -> name.endsWith(".undo"))) {
            File link = new File(undo.getPath().replace(".undo", ".file"));
            ByteBuffer note = ByteBuffer.wrap(Files.readAllBytes(undo.toPath())).order(ByteOrder.nativeOrder());
            if (link.exists() && note.hasRemaining()) {
                try (var file = new RandomAccessFile(link, "rw")) {
                    undo(file, note, random.nextBoolean() ? 0 : random.nextDouble());
                }
            }
        }
        forget();
    }

    private static void undo(RandomAccessFile file, ByteBuffer note, double keptShare) throws IOException {
        long syncedSize = Math.min(note.getLong(), file.length());
        long size = syncedSize + (long) (keptShare * (file.length() - syncedSize));
        var overwrites = new ArrayDeque<Overwrite>();
        while (note.remaining() >= 2 * Long.BYTES) {
            long offset = note.getLong();
            byte[] former = new byte[(int) Math.min(note.getLong(), note.remaining())];
            note.get(former);
            overwrites.push(new Overwrite(offset, ByteBuffer.wrap(former)));
        }
        for (Overwrite overwrite : overwrites) {
            file.getChannel().write(overwrite.former, overwrite.offset);
        }
        file.setLength(size);
    }

    private void forget() throws IOException {
        for (File note : notes.toFile().listFiles()) {
            Files.delete(note.toPath());
        }
    }

    @Override
    public void close() throws IOException {
        forget();
        Files.delete(notes);
    }
}
