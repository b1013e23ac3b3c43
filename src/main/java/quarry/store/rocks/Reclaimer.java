package quarry.store.rocks;

import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactRangeOptions.BottommostLevelCompaction;
import org.rocksdb.FlushOptions;
import org.rocksdb.LiveFileMetaData;
import org.rocksdb.MutableColumnFamilyOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import quarry.store.Family;
import quarry.store.StoreException;

/**
 * Gives disk space back. RocksDB compacts only as a side effect of writing, so a drained and idle store would free
 * nothing, and one undrained queue would pin every blob file that it has a chunk in.
 *
 * <p>A family with deletions is compacted after a pause that grows with the time that its last compaction took. That
 * bounds the work however large the backlog is. The pause is short when about half of the family has been deleted.
 */
final class Reclaimer implements Runnable, AutoCloseable {
    static final long PERIOD_SECONDS = 5;

    /** A busy family smaller than this is left to RocksDB's own compactions. */
    private static final long MIN_BUSY_BYTES = 128L * 1024 * 1024;

    /** With few deletions, compaction takes at most a twentieth of the time. A few keys may hold most of the bytes. */
    private static final int LONG_PAUSE_FACTOR = 20;

    /** Blob files are rewritten when more than this share of their bytes is garbage. */
    private static final double BLOB_GARBAGE_SHARE = 0.4;

    /** A portion must cover at least one blob file. */
    private static final long MIN_PORTION_BYTES = 32L * 1024 * 1024;

    private static final long SMALL_TABLE_BYTES = 1024 * 1024;
    private static final int MAX_SMALL_NEIGHBOURS = 3;
    private static final int RUNS_PER_MERGE = 12;

    /** What happened to one family since it was last compacted. */
    private static final class Activity {
        final AtomicLong puts = new AtomicLong();
        final AtomicLong deletes = new AtomicLong();
        final AtomicLong rangeDeletes = new AtomicLong();
        long keysAtStart;
        long changesAtLastLook;
        long lastEndNanos = System.nanoTime();

        /** The first is a guess, which keeps compaction out of the way just after a start. */
        long lastDurationNanos = TimeUnit.SECONDS.toNanos(2);

        long changes() {
            return puts.get() + deletes.get() + rangeDeletes.get();
        }
    }

    private final Reserve reserve;
    private final Database database;
    private final RocksDB rocks;
    private final Consumer<StoreException> onFailure;
    private final Map<Family, Activity> activities = new EnumMap<>(Family.class);
    private final FlushOptions flushing = new FlushOptions().setWaitForFlush(true);
    private final CompactRangeOptions compacting = new CompactRangeOptions().setExclusiveManualCompaction(false);
    private long runs;
    private volatile long diskBytes;
    private volatile boolean stopped;

    Reclaimer(Database database, Reserve reserve, Consumer<StoreException> onFailure) throws RocksDBException {
        this.reserve = reserve;
        this.database = database;
        this.rocks = database.rocks();
        this.onFailure = onFailure;
        for (Family family : Family.values()) {
            Activity activity = new Activity();
            // Deletions that the last run did not get to reclaim still count.
            rocks.getPropertiesOfAllTables(database.handle(family)).values().forEach(table -> {
                activity.keysAtStart += table.getNumEntries() - table.getNumDeletions();
                activity.deletes.addAndGet(table.getNumDeletions());
                activity.rangeDeletes.addAndGet(table.getNumRangeDeletions());
            });
            activities.put(family, activity);
        }
    }

    void notePut(Family family) {
        activity(family).puts.incrementAndGet();
    }

    void noteDelete(Family family) {
        activity(family).deletes.incrementAndGet();
    }

    void noteRangeDelete(Family family) {
        activity(family).rangeDeletes.incrementAndGet();
    }

    private Activity activity(Family family) {
        return Objects.requireNonNull(activities.get(family));
    }

    long diskBytes() {
        return diskBytes;
    }

    @Override
    public void run() {
        try {
            reserve.releaseIfShort();
            long total = 0;
            for (Family family : Family.values()) {
                if (isWorthReclaiming(family)) {
                    reclaim(family);
                }
                if (runs % RUNS_PER_MERGE == RUNS_PER_MERGE - 1) {
                    mergeSmallTables(family);
                }
                total += database.fileBytes(family);
            }
            runs++;
            diskBytes = total;
            reserve.adjust(total);
        } catch (RocksDBException e) {
            if (!stopped && !Failures.isFullDisk(e)) {
                onFailure.accept(database.failure("compact", e));
            }
        } catch (RuntimeException e) {
            // Its executor would only stop calling it.
            onFailure.accept(database.failure("look after", e));
        }
    }

    private boolean isWorthReclaiming(Family family) throws RocksDBException {
        Activity activity = activity(family);
        long changes = activity.changes();
        boolean atRest = changes == activity.changesAtLastLook;
        activity.changesAtLastLook = changes;

        long deletes = activity.deletes.get();
        boolean purged = activity.rangeDeletes.get() > 0;
        if ((deletes == 0 && !purged) || (!atRest && database.fileBytes(family) < MIN_BUSY_BYTES)) {
            return false;
        }
        boolean mostlyGarbage = purged || deletes * 2 >= activity.keysAtStart + activity.puts.get();
        long pauseNanos = activity.lastDurationNanos * (mostlyGarbage ? 1 : LONG_PAUSE_FACTOR);
        return System.nanoTime() - activity.lastEndNanos >= pauseNanos;
    }

    private void reclaim(Family family) throws RocksDBException {
        Activity activity = activity(family);
        long startNanos = System.nanoTime();
        long puts = activity.puts.get();
        long deletes = activity.deletes.get();
        long rangeDeletes = activity.rangeDeletes.get();

        // A log file goes only when every family that wrote to it has been flushed.
        rocks.flush(flushing, database.handles());
        compact(family, BottommostLevelCompaction.kIfHaveCompactionFilter);
        collectBlobs(family);
        // Only now, so that a full disk leaves the work to be done again.
        activity.puts.addAndGet(-puts);
        activity.deletes.addAndGet(-deletes);
        activity.rangeDeletes.addAndGet(-rangeDeletes);
        activity.changesAtLastLook = 0;
        activity.keysAtStart = property(family, "estimate-num-keys");
        activity.lastEndNanos = System.nanoTime();
        activity.lastDurationNanos = activity.lastEndNanos - startNanos;
    }

    private void compact(Family family, BottommostLevelCompaction bottom) throws RocksDBException {
        rocks.compactRange(database.handle(family), null, null, compacting.setBottommostLevelCompaction(bottom));
    }

    /**
     * A table that overlaps no other is only moved to the last level, with its deletions. Every queue has keys of its
     * own, so queues that come and go would leave such tables behind without end.
     */
    private void mergeSmallTables(Family family) throws RocksDBException {
        byte[] name = database.handle(family).getName();
        List<LiveFileMetaData> all = rocks.getLiveFilesMetaData().stream()
                .filter(table -> Arrays.equals(table.columnFamilyName(), name))
                .toList();
        // Only there do neighbours have no large table between them, which the merge would rewrite.
        int lastLevel = all.stream().mapToInt(LiveFileMetaData::level).reduce(1, Math::max);
        List<LiveFileMetaData> tables = all.stream()
                .filter(table -> table.level() == lastLevel)
                .sorted(Comparator.comparing(LiveFileMetaData::smallestKey, Arrays::compareUnsigned))
                .toList();
        for (int first = 0, end = 0; first < tables.size(); first = ++end) {
            while (end < tables.size() && tables.get(end).size() < SMALL_TABLE_BYTES) {
                end++;
            }
            if (end - first > MAX_SMALL_NEIGHBOURS) {
                rocks.compactRange(
                        database.handle(family),
                        tables.get(first).smallestKey(),
                        tables.get(end - 1).largestKey(),
                        compacting.setBottommostLevelCompaction(BottommostLevelCompaction.kForceOptimized));
            }
        }
    }

    /** Copies what is alive out of the blob files, the oldest first, in portions that the free space can hold. */
    private void collectBlobs(Family family) throws RocksDBException {
        for (double remaining = 1; remaining > 0; ) {
            long blobBytes = property(family, "live-blob-file-size");
            if (property(family, "live-blob-file-garbage-size") <= blobBytes * BLOB_GARBAGE_SHARE) {
                return;
            }
            double portion = Math.min(1, Math.max(database.freeBytes() / 2.0, MIN_PORTION_BYTES) / blobBytes);
            setBlobCollection(family, portion);
            compact(family, BottommostLevelCompaction.kForceOptimized);
            // Left on, collection would copy a growing backlog over and over.
            setBlobCollection(family, 0);
            remaining -= portion;
        }
    }

    private void setBlobCollection(Family family, double oldestShare) throws RocksDBException {
        rocks.setOptions(
                database.handle(family),
                MutableColumnFamilyOptions.builder()
                        .setEnableBlobGarbageCollection(oldestShare > 0)
                        .setBlobGarbageCollectionAgeCutoff(oldestShare)
                        .build());
    }

    private long property(Family family, String name) throws RocksDBException {
        return rocks.getLongProperty(database.handle(family), "rocksdb." + name);
    }

    /** Interrupts a compaction that is under way. */
    void stop() {
        stopped = true;
        compacting.setCanceled(true);
        rocks.cancelAllBackgroundWork(false);
    }

    @Override
    public void close() {
        flushing.close();
        compacting.close();
    }
}
