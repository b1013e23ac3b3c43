/**
 * AMQP 0-9-1 as RabbitMQ speaks it: turns frames into calls on a broker session, and back. A connection and its channels
 * live on the event loop of their socket. Depends on {@code quarry.broker} and the values that it takes, on
 * {@code quarry.amqp.wire}, {@code quarry.protocol} and {@code quarry.net}, and on Vert.x and Netty.
 */
@NullMarked
package quarry.amqp;

import org.jspecify.annotations.NullMarked;
