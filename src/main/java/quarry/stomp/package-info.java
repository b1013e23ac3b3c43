/**
 * STOMP 1.0 to 1.2: frames into calls on a session, and back, with destinations and headers mapped as RabbitMQ maps
 * them. Start at {@link quarry.stomp.Stomp}. A connection lives on the event loop of its socket, and has one channel.
 * Depends on {@code quarry.protocol} and {@code quarry.broker}.
 */
@NullMarked
package quarry.stomp;

import org.jspecify.annotations.NullMarked;
