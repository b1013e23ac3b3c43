/**
 * The cluster on Apache Ratis. Start at {@link quarry.cluster.ratis.RatisCluster}. A node runs a {@code Replica} of each
 * of its groups, on Ratis's threads and a {@code Steward}'s; one thread forms the cluster and then keeps watch over its
 * membership. Nothing here runs on the broker's event loops. Depends on {@code quarry.cluster}, its links, and the store.
 */
@NullMarked
package quarry.cluster.ratis;

import org.jspecify.annotations.NullMarked;
