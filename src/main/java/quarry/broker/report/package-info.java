/**
 * What the broker counts, and what it tells about its queues, clients and nodes: immutable values that any thread may
 * read and that travel between nodes. Depends on {@code quarry.queue} and {@code quarry.message}.
 */
@NullMarked
package quarry.broker.report;

import org.jspecify.annotations.NullMarked;
