package quarry.prometheus;

import quarry.store.rocks.StoreStatistics;

/** The node's own RocksDB. */
final class StoreSeries {
    private StoreSeries() {}

    static void write(Page page, StoreStatistics store) {
        page.counter("quarry_store_commits_total", "Batches written to the store", store.commits());
        page.counter("quarry_store_syncs_total", "Syncs of the store to disk", store.syncs());
        page.counter("quarry_store_written_bytes_total", "Bytes written to the store", store.writtenBytes());
        page.histogram("quarry_store_sync_seconds", "Time to write a batch and sync it", store.syncTimes());
        page.gauge("quarry_store_disk_bytes", "Disk space that the store takes", store.diskBytes());
        page.counter(
                "quarry_store_stalls_total",
                "Times that RocksDB slowed or stopped writes to let flushes and compactions catch up",
                store.stalls());
        page.gauge(
                "quarry_store_pending_compaction_bytes",
                "What RocksDB expects to rewrite before its files are in shape",
                store.pendingCompactionBytes());
    }
}
