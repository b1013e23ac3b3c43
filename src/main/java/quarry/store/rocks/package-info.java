/**
 * The store of one node, on RocksDB. One thread writes, a few read and one gives disk space back; callers only hand work
 * over. Depends on {@code quarry.store} and {@code quarry.message}.
 */
@NullMarked
package quarry.store.rocks;

import org.jspecify.annotations.NullMarked;
