package quarry.store.rocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.LiveFileMetaData;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileReader;
import quarry.message.ByteWriter;
import quarry.store.Family;
import quarry.store.StoreException;
import quarry.store.rocks.ReadableKeys.Range;

/** Reads what is left of a single node's damaged store, and changes none of it: RocksDB gets a folder of links. */
public final class Wreck {
    // Tags in a record of the manifest.
    private static final int DELETED_FILE = 6;
    private static final int COLUMN_FAMILY = 200;
    private static final int LOGS_DELETED_BELOW = 8200;

    private static final int MAX_VARINT_BYTES = 9;

    /** Hears of every key that can be read, and of what is wrong. */
    public interface Listener {
        void found(Family family, byte[] key, byte[] value);

        /** Damage that has cost nothing. */
        void mended(String description);

        void damaged(String description);
    }

    private interface Reading {
        void run(RocksDB rocks, List<ColumnFamilyHandle> families) throws RocksDBException, IOException;
    }

    private final Path original;
    private final Path links;
    private final Listener listener;
    private final Map<Family, List<Range>> unread = new EnumMap<>(Family.class);

    private boolean usesSpare;

    private Wreck(Path original, Path links, Listener listener) {
        this.original = original;
        this.links = links;
        this.listener = listener;
        Stream.of(Family.values())
                .filter(family -> family != Family.SPILL)
                .forEach(family -> unread.put(family, List.of(Range.ALL)));
    }

    /** {@code scratch} is a folder to make, and to delete again. */
    public static void read(Path dataFolder, Path scratch, Listener listener) throws IOException {
        if (!Files.isDirectory(dataFolder.resolve(DataFolder.DATABASE))) {
            throw new StoreException(dataFolder + " is no data folder");
        }
        RocksDB.loadLibrary();
        try (DataFolder folder = lock(dataFolder, listener)) {
            new Wreck(folder.database().toAbsolutePath(), Files.createDirectory(scratch), listener).read();
        } catch (RocksDBException e) {
            throw new StoreException(
                    "nothing in " + dataFolder + " can be found without its manifest, so restore a backup: "
                            + e.getMessage(),
                    e);
        } finally {
            FileTrees.delete(scratch);
        }
    }

    private static DataFolder lock(Path dataFolder, Listener listener) throws IOException {
        try {
            DataFolder folder = DataFolder.claim(dataFolder);
            if (folder.isMember()) {
                folder.close();
                throw new StoreException(
                        dataFolder + " belongs to a cluster: start its node, and the others rebuild it");
            }
            return folder;
        } catch (StoreException e) {
            if (!e.isDamage()) {
                throw e;
            }
            listener.mended(DataFolder.IDENTITY + " is damaged, and was made anew");
            return DataFolder.lock(dataFolder);
        }
    }

    /**
     * A damaged block of a table also hides the other tables' keys in its range. So those ranges are read once more
     * without the damaged tables.
     */
    private void read() throws IOException, RocksDBException {
        for (String name : FileTrees.namesIn(original)) {
            if (name.matches("\\d+\\.(sst|blob|log)")) {
                Files.createSymbolicLink(links.resolve(name), original.resolve(name));
            }
        }
        Path manifest = copyManifest();
        LogRecords.findDamage(links)
                .forEach(place -> listener.damaged(place + " is damaged, and the writes there are lost"));
        checkLogs(manifest);
        List<byte[]> removals = new ArrayList<>();
        whileOpen((rocks, families) -> {
            long lost = SyncedMark.read(original) - rocks.getLatestSequenceNumber();
            if (lost > 0) {
                listener.damaged(
                        "the last " + lost + " changes that were synced are lost, whichever queues they were for");
            }
            for (LiveFileMetaData table : rocks.getLiveFilesMetaData()) {
                if (isDamaged(table)) {
                    removals.add(removalOf(table, families));
                }
            }
            if (usesSpare) {
                checkForUnlistedTables(rocks);
            }
            readUnread(rocks, families);
        });
        for (byte[] removal : removals) {
            LogRecords.append(manifest, removal);
        }
        if (!unread.values().stream().allMatch(List::isEmpty)) {
            BlobFiles.damagedIn(links).forEach(name -> listener.damaged(name + " is damaged"));
        }
        unread.forEach((family, gaps) -> {
            if (!gaps.isEmpty()) {
                listener.damaged("some keys of the family '%s' cannot be read, and are lost or have older values"
                        .formatted(family.name().toLowerCase(Locale.ROOT)));
            }
        });
        whileOpen(this::readUnread);
    }

    /** RocksDB opens nothing while the manifest knows of a log that is missing or cut short. */
    private void checkLogs(Path manifest) throws IOException {
        try {
            whileOpen((rocks, families) -> {});
        } catch (RocksDBException e) {
            listener.damaged("writes are lost, whichever queues they were for: " + e.getMessage());
            ByteWriter edit = new ByteWriter();
            writeVarint(edit, LOGS_DELETED_BELOW);
            writeVarint(edit.writeOctet(MAX_VARINT_BYTES), Long.MAX_VALUE);
            LogRecords.append(manifest, edit.finish());
        }
    }

    private void checkForUnlistedTables(RocksDB rocks) throws IOException {
        List<String> listed = rocks.getLiveFilesMetaData().stream()
                .map(LiveFileMetaData::fileName)
                .toList();
        FileTrees.namesIn(links).stream()
                .filter(name -> name.endsWith(".sst") && !listed.contains("/" + name))
                .forEach(name ->
                        listener.damaged(name + " is not in the spare manifest, and what only it holds is lost"));
    }

    private Path copyManifest() throws IOException {
        List<String> names = FileTrees.namesIn(original).stream()
                .filter(name -> name.startsWith("MANIFEST-"))
                .sorted()
                .toList();
        Path current = original.resolve("CURRENT");
        String named = Files.exists(current) ? Files.readString(current, ISO_8859_1) : "";
        String name = names.stream()
                .filter(one -> named.equals(one + "\n"))
                .findAny()
                .orElseGet(() -> {
                    listener.mended("CURRENT is damaged, and was made anew");
                    return names.isEmpty() ? "MANIFEST-000000" : names.get(0);
                });
        Files.writeString(links.resolve("CURRENT"), name + "\n");
        Path copy = Files.copy(original.resolve(name), links.resolve(name));
        SpareManifest spare = SpareManifest.read(original).orElse(null);
        if (spare != null && spare.name().equals(name) && spare.isContradictedIn(original)) {
            usesSpare = true;
            Files.write(copy, spare.content(), StandardOpenOption.WRITE);
            listener.mended(name + " is damaged, and was mended from its spare");
        }
        return copy;
    }

    private void whileOpen(Reading reading) throws RocksDBException, IOException {
        List<ColumnFamilyHandle> families = new ArrayList<>();
        try (Tuning tuning = new Tuning();
                RocksDB rocks =
                        RocksDB.openReadOnly(tuning.forWreck(), links.toString(), tuning.families(), families)) {
            try {
                reading.run(rocks, families);
            } finally {
                families.forEach(ColumnFamilyHandle::close);
            }
        }
    }

    @SuppressWarnings("EnumOrdinal") // The handles were opened in the enum's order.
    private void readUnread(RocksDB rocks, List<ColumnFamilyHandle> families) {
        unread.replaceAll((family, ranges) -> {
            ReadableKeys keys = new ReadableKeys(rocks, families.get(family.ordinal()));
            return ranges.stream()
                    .flatMap(range -> keys.walk(range, (key, value) -> listener.found(family, key, value)).stream())
                    .toList();
        });
    }

    private boolean isDamaged(LiveFileMetaData table) {
        try (Options options = new Options();
                SstFileReader reader = new SstFileReader(options)) {
            reader.open(links + table.fileName());
            reader.verifyChecksum();
            return false;
        } catch (RocksDBException e) {
            listener.damaged(table.fileName().substring(1) + " is damaged or missing");
            return true;
        }
    }

    private static byte[] removalOf(LiveFileMetaData table, List<ColumnFamilyHandle> families) throws RocksDBException {
        ByteWriter edit = new ByteWriter();
        for (ColumnFamilyHandle family : families) {
            if (Arrays.equals(family.getName(), table.columnFamilyName())) {
                long number = Long.parseLong(table.fileName().replaceAll("\\D", ""));
                LongStream.of(COLUMN_FAMILY, family.getID(), DELETED_FILE, table.level(), number)
                        .forEach(field -> writeVarint(edit, field));
            }
        }
        return edit.finish();
    }

    private static void writeVarint(ByteWriter out, long number) {
        long rest = number;
        for (; rest > 0x7F; rest >>= 7) {
            out.writeOctet((int) rest | 0x80);
        }
        out.writeOctet((int) rest);
    }
}
