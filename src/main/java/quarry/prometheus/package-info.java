/**
 * A node's metrics, as Prometheus names them. Nothing here runs between two scrapes, and a scrape runs on a worker thread.
 * Reads from the broker, the cluster and the store.
 */
@NullMarked
package quarry.prometheus;

import org.jspecify.annotations.NullMarked;
