package quarry.store.rocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.StringReader;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.zip.CRC32C;
import quarry.store.StoreException;

/**
 * The folder that one broker has to itself. Its format version stands in a plain file, so that a store from a later
 * Quarry is refused before RocksDB touches it.
 */
final class DataFolder implements AutoCloseable {
    /** Format 2 added permissions and cluster members. The older one holds nothing that this version reads otherwise. */
    static final int FORMAT_VERSION = 2;

    private static final String OLDER_FORMAT = "1";

    static final String IDENTITY = "identity";
    static final String DATABASE = "store";
    static final String LOCK = "lock";

    private static final String CHECKSUM = "checksum=";

    private final Path path;
    private final FileChannel lock;
    private final Properties identity = new Properties();

    private DataFolder(Path path, FileChannel lock) {
        this.path = path;
        this.lock = lock;
    }

    static DataFolder claim(Path path) {
        try {
            DataFolder folder = lock(path);
            try {
                folder.checkFormat();
                return folder;
            } catch (IOException | RuntimeException e) {
                folder.close();
                throw e;
            }
        } catch (IOException e) {
            throw new StoreException("cannot use the data folder " + path + ": " + describe(e), e);
        }
    }

    /** Keeps brokers out of the folder, whatever is in it. */
    static DataFolder lock(Path path) throws IOException {
        Files.createDirectories(path);
        DataFolder folder = new DataFolder(path, FileChannel.open(path.resolve(LOCK), CREATE, WRITE));
        try {
            folder.takeLock();
            return folder;
        } catch (IOException | RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    static String describe(IOException failure) {
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return "it is not a folder";
        }
        return Objects.requireNonNullElse(
                failure instanceof FileSystemException known ? known.getReason() : failure.getMessage(),
                "it cannot be created");
    }

    private void takeLock() throws IOException {
        String inUse = "the data folder " + path + " is locked: another broker is using it";
        try {
            if (lock.tryLock() == null) {
                throw new StoreException(inUse);
            }
        } catch (OverlappingFileLockException e) {
            throw new StoreException(inUse, e);
        }
    }

    private void checkFormat() throws IOException {
        if (!isNew()) {
            String text = Files.readString(identityFile(), ISO_8859_1);
            // A backslash would make the parser throw.
            identity.load(new StringReader(text.replace('\\', '?')));
            String format = identity.getProperty("format", "");
            if (!format.matches("\\d+")) {
                throw StoreException.damage(identityFile() + " is damaged: it names no format version");
            }
            int checked = text.lastIndexOf(CHECKSUM);
            if (checked < 0 ? hasLatestFormat() : !text.equals(withChecksum(text.substring(0, checked)))) {
                throw StoreException.damage(identityFile() + " is damaged: its checksum is wrong");
            }
            if (!hasLatestFormat() && !format.equals(OLDER_FORMAT)) {
                throw new StoreException("the data folder %s has format %s, newer than the %d that this Quarry reads"
                        .formatted(path, format, FORMAT_VERSION));
            }
        } else if (Files.notExists(database())) {
            // Messages and password hashes are for the broker's user alone.
            Files.createDirectory(
                    database(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
    }

    /** Whether no store was ever completely set up here. In any other folder, missing files are damage. */
    boolean isNew() {
        return Files.notExists(identityFile());
    }

    private boolean hasLatestFormat() {
        return String.valueOf(FORMAT_VERSION).equals(identity.getProperty("format"));
    }

    /** The id of the cluster that this folder belongs to, or would found. */
    String clusterId() {
        return identity.getProperty("cluster-id", "");
    }

    boolean isMember() {
        return Boolean.parseBoolean(identity.getProperty("member"));
    }

    /** Records that the store exists, and keeps earlier versions of Quarry out of it from now on. */
    void markSetUp() {
        if (!hasLatestFormat()) {
            writeIdentity(clusterId().isEmpty() ? UUID.randomUUID().toString() : clusterId(), "");
        }
    }

    void markMember(String clusterId) {
        writeIdentity(clusterId, "member=true\n");
    }

    /** For a backup, which lacks the log that a member needs. */
    void markAlone() {
        writeIdentity(clusterId(), "");
    }

    private void writeIdentity(String clusterId, String moreLines) {
        Path draft = path.resolve("identity.new");
        String text = withChecksum("format=" + FORMAT_VERSION + "\ncluster-id=" + clusterId + "\n" + moreLines);
        try {
            identity.load(new StringReader(text));
            Files.writeString(draft, text, ISO_8859_1);
            sync(draft);
            Files.move(draft, identityFile(), StandardCopyOption.ATOMIC_MOVE);
            sync(path);
        } catch (IOException e) {
            throw new StoreException("cannot write " + identityFile() + ": " + describe(e), e);
        }
    }

    private static String withChecksum(String lines) {
        CRC32C crc = new CRC32C();
        crc.update(lines.getBytes(ISO_8859_1));
        return lines + CHECKSUM + crc.getValue() + "\n";
    }

    static void sync(Path fileOrFolder) throws IOException {
        try (FileChannel channel = FileChannel.open(fileOrFolder)) {
            channel.force(true);
        }
    }

    private Path identityFile() {
        return path.resolve(IDENTITY);
    }

    Path path() {
        return path;
    }

    Path database() {
        return path.resolve(DATABASE);
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new StoreException("cannot unlock the data folder " + path + ": " + describe(e), e);
        }
    }
}
