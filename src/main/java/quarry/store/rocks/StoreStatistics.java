package quarry.store.rocks;

import quarry.meter.Histogram;

/** Totals since the start, and the present state of the store's files. */
public record StoreStatistics(
        long commits,
        long syncs,
        long writtenBytes,
        Histogram syncTimes,
        long stalls,
        long diskBytes,
        long pendingCompactionBytes) {}
