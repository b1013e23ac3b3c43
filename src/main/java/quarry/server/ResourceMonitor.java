package quarry.server;

import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import quarry.broker.Alarms;
import quarry.broker.Alarms.Resource;

/** Watches the free disk space and the heap, and raises the broker's alarms before either runs out. */
final class ResourceMonitor implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(ResourceMonitor.class);
    private static final long MIB = 1024 * 1024;

    /** A fast disk fills about 200 MB in this time, which the limit below allows for. */
    private static final long PERIOD_MILLIS = 200;

    /** To free space, RocksDB first needs some: for its log, its memtables and the output of a compaction. */
    private static final long DEFAULT_DISK_LIMIT_BYTES = 1024 * MIB;

    /** The heap's maximum follows the container's memory, so this does too. */
    private static final double HEAP_LIMIT_SHARE = 0.6;

    /** Only a collection tells garbage from what is in use. It pauses the broker, so it is not asked for more often. */
    private static final long COLLECTION_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Alarms alarms;
    private final File dataFolder;
    private final long diskLimitBytes;
    private final long heapLimitBytes = (long) (Runtime.getRuntime().maxMemory() * HEAP_LIMIT_SHARE);
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "resource-monitor"));
    private long collectedAtNanos = System.nanoTime() - COLLECTION_INTERVAL_NANOS;

    /** Looks once before it returns, so that a broker on a full disk takes no message. */
    @SuppressWarnings("FutureReturnValueIgnored")
    ResourceMonitor(Alarms alarms, Path dataFolder, Optional<Long> diskLimitBytes) {
        this.alarms = alarms;
        this.dataFolder = dataFolder.toFile();
        this.diskLimitBytes =
                diskLimitBytes.orElse(Math.min(DEFAULT_DISK_LIMIT_BYTES, this.dataFolder.getTotalSpace() / 4));
        check();
        thread.scheduleWithFixedDelay(this::check, PERIOD_MILLIS, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void check() {
        long freeBytes = dataFolder.getUsableSpace();
        update(Resource.DISK, freeBytes < diskLimitBytes, "of disk space are free", freeBytes, diskLimitBytes);

        alarms.noteLevel(Resource.DISK, freeBytes, diskLimitBytes);
        alarms.noteLevel(Resource.MEMORY, heapBytes(), heapLimitBytes);
        boolean suspect = heapBytes() > heapLimitBytes || alarms.isRaised(Resource.MEMORY);
        if (suspect && System.nanoTime() - collectedAtNanos >= COLLECTION_INTERVAL_NANOS) {
            System.gc();
            collectedAtNanos = System.nanoTime();
            long usedBytes = heapBytes();
            update(Resource.MEMORY, usedBytes > heapLimitBytes, "of heap are in use", usedBytes, heapLimitBytes);
        }
    }

    private static long heapBytes() {
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    private void update(Resource resource, boolean isShort, String measure, long bytes, long limitBytes) {
        if (isShort == alarms.isRaised(resource)) {
            return;
        }
        String figures = "%d MiB %s, and the limit is %d MiB".formatted(bytes / MIB, measure, limitBytes / MIB);
        if (isShort) {
            alarms.raise(resource);
            LOG.warnf("The %s alarm blocks publishers: %s", resource, figures);
        } else {
            alarms.clear(resource);
            LOG.infof("The %s alarm is over: %s", resource, figures);
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
