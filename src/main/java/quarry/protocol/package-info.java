/**
 * What all protocols share between a port and a broker session: accepting clients, sending once per turn, pausing the
 * socket, heartbeats, and the time limits of a login and a close. A connection lives on the event loop of its socket.
 * Depends on {@code quarry.net} and {@code quarry.broker}, and on Vert.x and Netty.
 */
@NullMarked
package quarry.protocol;

import org.jspecify.annotations.NullMarked;
