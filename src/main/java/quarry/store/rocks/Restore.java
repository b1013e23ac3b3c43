package quarry.store.rocks;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.zip.ZipException;
import quarry.store.StoreException;

/** Turns a backup into a data folder. All of it is unpacked, checked and synced aside before any is put in place. */
public final class Restore {
    /** An empty file in a data folder that came from a backup, and so knows less than its cluster may believe. */
    public static final String MARKER = "restored";

    private static final String DRAFT = "restoring";

    /** What a fresh volume has, or an interrupted restore leaves. */
    private static final Set<String> NOT_DATA = Set.of("lost+found", DataFolder.LOCK, DRAFT);

    private Restore() {}

    /**
     * Takes an archive, or the data folder of a stopped node whose cluster is lost. A refusal or a failure is a
     * {@link StoreException}, and leaves no data in the folder.
     */
    public static void run(Path archive, Path dataFolder) {
        if (!Files.isReadable(Files.isDirectory(archive) ? archive.resolve(DataFolder.IDENTITY) : archive)) {
            throw new StoreException("there is no readable file " + archive + ", and no data folder of that name");
        }
        into(dataFolder, draft -> {
            if (Files.isDirectory(archive)) {
                copy(archive, draft);
            } else {
                unpack(archive, draft);
            }
        });
    }

    /** Makes a data folder's content in a draft, which is a new data folder itself. */
    public interface Source {
        void fill(Path draft) throws IOException;
    }

    public static void into(Path dataFolder, Source source) {
        try {
            requireEmpty(dataFolder);
            DataFolder locked = DataFolder.lock(dataFolder);
            try (locked) {
                // A broker may have come and gone since the first look.
                requireEmpty(dataFolder);
                restore(source, dataFolder);
            }
        } catch (IOException e) {
            throw new StoreException("cannot restore into " + dataFolder + ": " + DataFolder.describe(e), e);
        }
    }

    private static void requireEmpty(Path folder) throws IOException {
        if (Files.isDirectory(folder) && !NOT_DATA.containsAll(FileTrees.namesIn(folder))) {
            throw new StoreException("the data folder " + folder + " is not empty; restore into a new one");
        }
    }

    private static void unpack(Path archive, Path draft) throws IOException {
        try {
            Archive.unpack(archive, draft);
        } catch (ZipException | EOFException e) {
            throw new StoreException(archive + " is cut short, damaged or no backup: " + e.getMessage(), e);
        }
        // Refuses a newer format.
        try (DataFolder unpacked = DataFolder.claim(draft)) {
            unpacked.markAlone();
        }
    }

    /** A member's copy stays a member's, because only a cluster's start checks that it has all groups whole. */
    private static void copy(Path stopped, Path draft) throws IOException {
        try (DataFolder source = DataFolder.claim(stopped)) {
            for (String name : FileTrees.namesIn(source.database())) {
                Files.copy(
                        source.database().resolve(name),
                        draft.resolve(DataFolder.DATABASE).resolve(name));
            }
            Files.copy(stopped.resolve(DataFolder.IDENTITY), draft.resolve(DataFolder.IDENTITY));
        }
    }

    private static void restore(Source source, Path dataFolder) throws IOException {
        Path draft = dataFolder.resolve(DRAFT);
        FileTrees.delete(draft);
        try {
            // Makes the store's folder, with its permissions.
            DataFolder.claim(draft).close();
            source.fill(draft);
            Files.createFile(draft.resolve(MARKER));
            for (Path path : FileTrees.deepestFirst(draft)) {
                DataFolder.sync(path);
            }
            // The store goes first: a broker that finds it alone has all the data.
            for (String name : new String[] {DataFolder.DATABASE, MARKER, DataFolder.IDENTITY}) {
                Files.move(draft.resolve(name), dataFolder.resolve(name), ATOMIC_MOVE);
            }
            DataFolder.sync(dataFolder);
        } finally {
            FileTrees.delete(draft);
        }
    }
}
