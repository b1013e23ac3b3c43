/**
 * The seam to the other nodes: one replicated log of changes to the definitions, a replicated store for each data group
 * that this node leads, and links. Start at {@link quarry.cluster.Cluster}. Any thread may call these interfaces unless
 * they say otherwise. Depends on {@code quarry.store}'s interfaces, and on Netty for a link's event loop.
 */
@NullMarked
package quarry.cluster;

import org.jspecify.annotations.NullMarked;
