/**
 * A minimal AMQP 0-9-1 client that allocates nothing per message. An event loop and its connections belong to one
 * thread. Depends only on {@code quarry.amqp.wire}, {@code quarry.net} and {@code quarry.message}.
 */
@NullMarked
package quarry.perf.client;

import org.jspecify.annotations.NullMarked;
