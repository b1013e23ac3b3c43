/**
 * The broker as every protocol uses it: open a {@link quarry.broker.Session}, declare, publish, consume, settle. Checks
 * and metrics are here, once, so that no protocol can forget them.
 *
 * <p>A session belongs to the event loop of its socket, and a queue to the loop that it was placed on. They talk only
 * through {@link quarry.broker.loop.Loop#send}. Depends on {@code quarry.topology} and all that is below it, and on Vert.x.
 */
@NullMarked
package quarry.broker;

import org.jspecify.annotations.NullMarked;
