/**
 * The event loops, with their work gathered into turns. Start at {@link quarry.broker.loop.Loop}. Depends on Vert.x and
 * Netty, and on nothing of the broker.
 */
@NullMarked
package quarry.broker.loop;

import org.jspecify.annotations.NullMarked;
