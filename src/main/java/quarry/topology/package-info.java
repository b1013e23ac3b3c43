/**
 * What is declared: users, vhosts, exchanges, queues, bindings and policies, the rules for declaring them, and the way
 * of a message through the exchanges. Start at {@link quarry.topology.Schema}.
 *
 * <p>One thread makes all changes, and any thread looks up and routes without a lock. Depends on
 * {@code quarry.routing}, {@code quarry.queue}, {@code quarry.store}'s interfaces and {@code quarry.message}.
 */
@NullMarked
package quarry.topology;

import org.jspecify.annotations.NullMarked;
