/**
 * AMQP 0-9-1's framing, for both ends of a connection. A decoder or writer belongs to the thread that serves its socket.
 * Depends only on {@code quarry.message}.
 */
@NullMarked
package quarry.amqp.wire;

import org.jspecify.annotations.NullMarked;
