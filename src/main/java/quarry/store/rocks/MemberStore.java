package quarry.store.rocks;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.FlushOptions;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.Snapshot;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import quarry.message.BigEndian;
import quarry.message.ByteWriter;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.StoreException;

/**
 * The store of a cluster's node. Replicated changes are already synced in a Raft log, so they are written past RocksDB's
 * own log: a crash keeps all writes up to some point, which is no earlier than the last {@link #flush}. Each group has a
 * record of the caller's, to tell how far that is. All calls block, and a failure also goes to the store's owner.
 */
public final class MemberStore implements AutoCloseable {
    /** Starts a record's key in the default family. */
    private static final int RECORD = 'g';

    /** Room for keys and a record, so that a native batch seldom grows. */
    private static final int BATCH_SLACK_BYTES = 8192;

    private final RocksStore local;
    private final Database database;
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private final Set<View> views = ConcurrentHashMap.newKeySet();

    /** A thread that used a native handle after the close would crash the process. */
    private final ReadWriteLock lifetime = new ReentrantReadWriteLock();

    private boolean closed;

    private MemberStore(RocksStore local) {
        this.local = local;
        this.database = local.database();
    }

    public static MemberStore open(Path dataFolder, Consumer<StoreException> onFailure) {
        return new MemberStore(RocksStore.open(dataFolder, Role.CLUSTER_MEMBER, onFailure));
    }

    /** The id of the cluster that a folder, which is not open, is a member of. */
    public static Optional<String> clusterOf(Path dataFolder) {
        try (DataFolder folder = DataFolder.claim(dataFolder)) {
            return folder.isMember() ? Optional.of(folder.clusterId()) : Optional.empty();
        }
    }

    /** Empties a folder that is not open into a new folder inside it. What an interruption leaves looks damaged. */
    public static Path setAside(Path dataFolder, String... moreNames) {
        Path aside = dataFolder.resolve("set-aside-" + Instant.now().toString().replace(':', '-'));
        List<String> names = Stream.of(List.of(DataFolder.DATABASE), List.of(moreNames), List.of(DataFolder.IDENTITY))
                .flatMap(List::stream)
                .toList();
        try (DataFolder folder = DataFolder.lock(dataFolder)) {
            Files.createDirectory(aside);
            for (String name : names) {
                if (Files.exists(folder.path().resolve(name))) {
                    Files.move(folder.path().resolve(name), aside.resolve(name), ATOMIC_MOVE);
                    DataFolder.sync(folder.path());
                }
            }
            return aside;
        } catch (IOException e) {
            throw new StoreException("cannot move the data into " + aside + ": " + DataFolder.describe(e), e);
        }
    }

    /** For reads, and for what is not replicated. */
    public RocksStore local() {
        return local;
    }

    public String clusterId() {
        return local.folder().clusterId();
    }

    public boolean isMember() {
        return local.folder().isMember();
    }

    /** From now on, the folder does not open as a single node. */
    public void becomeMember(String clusterId) {
        local.folder().markMember(clusterId);
    }

    /** Every broker that has ever run has left some definitions. */
    public boolean holdsData() {
        return whileOpen("read", () -> {
            try (RocksIterator entries = database.rocks().newIterator(database.handle(Family.DEFINITIONS))) {
                entries.seekToFirst();
                entries.status();
                return entries.isValid();
            }
        });
    }

    public SortedMap<Integer, byte[]> records() {
        return whileOpen("read", () -> {
            SortedMap<Integer, byte[]> records = new TreeMap<>();
            try (RocksIterator entries = database.rocks().newIterator()) {
                for (entries.seek(recordKey(0)); entries.isValid() && entries.key()[0] == RECORD; entries.next()) {
                    records.put(BigEndian.getUnsignedShort(entries.key(), 1), entries.value());
                }
                entries.status();
            }
            return records;
        });
    }

    private static byte[] recordKey(int group) {
        return new ByteWriter().writeOctet(RECORD).writeShort(group).finish();
    }

    /** Writes the batches, and the group's record if one is given, as one. */
    public void write(int group, List<Batch> batches, byte @Nullable [] record) {
        long bytes = batches.stream().mapToLong(Batch::valueBytes).sum() + BATCH_SLACK_BYTES;
        whileOpen("write to", () -> {
            try (WriteBatch all = new WriteBatch(Math.toIntExact(bytes))) {
                NativeChanges changes = new NativeChanges(database, local.reclaimer(), family -> all);
                for (Batch batch : batches) {
                    batch.applyTo(changes);
                }
                if (record != null) {
                    all.put(recordKey(group), record);
                }
                local.insistence().on(() -> database.rocks().write(unlogged, all));
                local.countCommit(all.getDataSize());
                return true;
            }
        });
    }

    /** Makes every write so far survive a power cut. */
    public void flush() {
        whileOpen("flush", () -> {
            try (FlushOptions options = new FlushOptions().setAllowWriteStall(true)) {
                local.insistence().on(() -> database.rocks().flush(options, database.handles()));
                return true;
            }
        });
    }

    public boolean isWaitingForRoom() {
        return local.insistence().isWaiting();
    }

    /** Writes and flushes wait for room on a full disk, until this is called. */
    public void stopWaitingForRoom() {
        local.insistence().giveUp();
    }

    public View view(int group) {
        return whileOpen("read", () -> new View(group));
    }

    /** One group's replicated keys and its record, as they were at one moment. For one thread. */
    public final class View implements AutoCloseable {
        private final int group;
        private final byte[] prefix;
        private final Snapshot moment = database.rocks().getSnapshot();
        private final Slice end;
        private final ReadOptions options;
        private List<Family> familiesLeft = Stream.of(Family.values())
                .filter(family -> family != Family.SPILL)
                .toList();
        private byte[] nextKey;

        private View(int group) {
            this.group = group;
            prefix = Keys.inGroup(group).finish();
            nextKey = prefix;
            end = new Slice(Keys.after(prefix));
            options = new ReadOptions().setSnapshot(moment).setFillCache(false).setIterateUpperBound(end);
            views.add(this);
        }

        public byte[] record() {
            return whileOpen("read", () -> database.rocks().get(options, recordKey(group)));
        }

        /** Puts for the next keys, about {@code maxBytes} of them. The batch is empty at the end. */
        public Batch next(int maxBytes) {
            return whileOpen("read", () -> {
                Batch portion = new Batch();
                for (long room = maxBytes; room > 0 && !familiesLeft.isEmpty(); ) {
                    room = readInto(portion, familiesLeft.get(0), room);
                }
                return portion;
            });
        }

        /** An iterator that lived for the whole view would keep every file that it started with on disk. */
        private long readInto(Batch portion, Family family, long room) throws RocksDBException {
            try (RocksIterator entries = database.rocks().newIterator(database.handle(family), options)) {
                for (entries.seek(nextKey); entries.isValid(); entries.next()) {
                    byte[] key = entries.key();
                    byte[] value = entries.value();
                    portion.put(family, key, value);
                    room -= key.length + value.length;
                    if (room <= 0) {
                        nextKey = Arrays.copyOf(key, key.length + 1);
                        return room;
                    }
                }
                entries.status();
            }
            familiesLeft = familiesLeft.subList(1, familiesLeft.size());
            nextKey = prefix;
            return room;
        }

        @Override
        public void close() {
            lifetime.readLock().lock();
            try {
                if (views.remove(this)) {
                    options.close();
                    end.close();
                    database.rocks().releaseSnapshot(moment);
                }
            } finally {
                lifetime.readLock().unlock();
            }
        }
    }

    private interface Access<T> {
        T run() throws RocksDBException, InterruptedException;
    }

    private <T> T whileOpen(String verb, Access<T> access) {
        lifetime.readLock().lock();
        try {
            if (closed) {
                throw new StoreException("the store is closed");
            }
            return access.run();
        } catch (RocksDBException | InterruptedException e) {
            StoreException failure = database.failure(verb, e);
            local.fail(failure);
            throw failure;
        } finally {
            lifetime.readLock().unlock();
        }
    }

    @Override
    public void close() {
        stopWaitingForRoom();
        lifetime.writeLock().lock();
        try (local;
                unlogged) {
            closed = true;
            views.forEach(View::close);
        } finally {
            lifetime.writeLock().unlock();
        }
    }
}
