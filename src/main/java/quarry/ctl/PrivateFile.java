package quarry.ctl;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** A file that only its owner can read, and that appears whole or not at all. */
final class PrivateFile {
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private PrivateFile() {}

    static void write(Path file, Content content) {
        try {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw new IOException("it is not a regular file");
            }
            Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
            // A temporary file is created for its owner alone, and keeps that mode under its new name.
            Path partial = Files.createTempFile(target.getParent(), ".quarry-", ".partial");
            partial.toFile().deleteOnExit();
            try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.WRITE)) {
                content.writeTo(Channels.newOutputStream(channel));
                channel.force(true);
                Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
        } catch (IOException e) {
            throw Failure.toWrite(file, e);
        }
    }
}
