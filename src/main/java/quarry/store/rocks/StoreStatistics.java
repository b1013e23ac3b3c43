package quarry.store.rocks;

/** Totals since the start, and the present size of the store's files. */
public record StoreStatistics(long commits, long syncs, long writtenBytes, long diskBytes) {}
