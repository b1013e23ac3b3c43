package quarry.store.rocks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.rocksdb.AbstractNativeReference;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.RocksDB;
import org.rocksdb.WALRecoveryMode;
import quarry.store.Family;

/** RocksDB's options, and the owner of their native memory. docs/architecture.md gives the reasons at length. */
final class Tuning implements AutoCloseable {
    private static final long KIB = 1024;
    private static final long MIB = 1024 * KIB;

    private final Deque<AbstractNativeReference> owned = new ArrayDeque<>();
    private final Cache blockCache = own(new LRUCache(8 * MIB, 2));

    DBOptions database(Role role) {
        return trackingLogs()
                // A member writes past RocksDB's log, so a crash must cut all families off at the same write.
                .setAtomicFlush(role == Role.CLUSTER_MEMBER)
                // The default mode drops every commit behind a damaged one without a word.
                .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
                // Bounds the replay after a crash, and the log files that a quiet family keeps alive.
                .setMaxTotalWalSize(128 * MIB)
                .setAvoidFlushDuringShutdown(true)
                .setAllowConcurrentMemtableWrite(false)
                .setAvoidUnnecessaryBlockingIO(true)
                // Backlogs are read in order, so the kernel should read ahead.
                .setAdviseRandomOnOpen(false)
                .setMaxBackgroundJobs(3)
                // Without a limit, memory and start-up time would grow with the backlog's files.
                .setMaxOpenFiles(256)
                .setSkipStatsUpdateOnDbOpen(true)
                .setMaxManifestFileSize(4 * MIB)
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setStatsDumpPeriodSec(0)
                .setKeepLogFileNum(3)
                .setMaxLogFileSize(4 * MIB);
    }

    /**
     * Notices a log that is missing, or is cut short and not the last. The library has no setter for this, and crashes
     * if such a store is opened read-only without it.
     */
    private DBOptions trackingLogs() {
        Properties tracking = new Properties();
        tracking.setProperty("track_and_verify_wals_in_manifest", "true");
        return own(DBOptions.getDBOptionsFromProps(tracking));
    }

    /** Opens whatever is left. */
    DBOptions forWreck() {
        return trackingLogs()
                .setParanoidChecks(false)
                .setWalRecoveryMode(WALRecoveryMode.SkipAnyCorruptedRecords)
                .setSkipStatsUpdateOnDbOpen(true)
                .setMaxOpenFiles(256);
    }

    /** In the order of {@link Family}, and then the default family. */
    List<ColumnFamilyDescriptor> families() {
        List<ColumnFamilyDescriptor> descriptors = new ArrayList<>();
        for (Family family : Family.values()) {
            byte[] name = family.name().toLowerCase(Locale.ROOT).getBytes(US_ASCII);
            descriptors.add(new ColumnFamilyDescriptor(name, family(family)));
        }
        // After a full disk, RocksDB waits for as much room as its largest memtable may take.
        descriptors.add(new ColumnFamilyDescriptor(
                RocksDB.DEFAULT_COLUMN_FAMILY, own(new ColumnFamilyOptions()).setWriteBufferSize(4 * MIB)));
        return descriptors;
    }

    private ColumnFamilyOptions family(Family family) {
        BlockBasedTableConfig tables = new BlockBasedTableConfig()
                .setBlockCache(blockCache)
                .setBlockSize(16 * KIB)
                // Indexes are paged through the cache like data, so they cannot grow with the backlog.
                .setIndexType(IndexType.kTwoLevelIndexSearch)
                .setCacheIndexAndFilterBlocks(true);
        ColumnFamilyOptions options = own(new ColumnFamilyOptions())
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                // What a compaction writes before it can free anything must fit under the disk alarm's limit.
                .setMaxCompactionBytes(256 * MIB)
                .setTargetFileSizeBase(32 * MIB)
                .setWriteBufferSize(4 * MIB)
                .setMaxWriteBufferNumber(3);
        switch (family) {
            case CHUNKS, SPILL, SCHEDULE ->
                options.setWriteBufferSize(16 * MIB)
                        .setMaxWriteBufferNumber(2)
                        // Large values go to blob files, which compaction does not rewrite.
                        .setEnableBlobFiles(true)
                        .setMinBlobSize(4 * KIB)
                        // Not yet in a flush: most chunks are gone before a compaction has to rewrite them, and
                        // tables are checked with XXH3, but blobs with a CRC that the published library lacks hardware
                        // for.
                        .setBlobFileStartingLevel(1)
                        .setBlobCompressionType(CompressionType.LZ4_COMPRESSION);
            case DEDUPLICATION ->
                tables.setFilterPolicy(own(new BloomFilter(10))).setPartitionFilters(true);
            case DEFINITIONS, QUEUE_STATE, TRANSACTIONS -> {}
        }
        return options.setTableFormatConfig(tables);
    }

    <T extends AbstractNativeReference> T own(T handle) {
        owned.push(handle);
        return handle;
    }

    @Override
    public void close() {
        owned.forEach(AbstractNativeReference::close);
    }
}
