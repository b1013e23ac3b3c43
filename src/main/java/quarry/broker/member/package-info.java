/**
 * What a node does only in a cluster: following the log of definitions, running the groups that it leads, and reaching
 * the queues of other nodes. Start at {@link quarry.broker.member.Member}. It builds on the inside of {@code
 * quarry.broker}, which knows it only as an {@link quarry.broker.Arrangement}, and on {@code quarry.cluster}.
 */
@NullMarked
package quarry.broker.member;

import org.jspecify.annotations.NullMarked;
