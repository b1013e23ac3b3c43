/**
 * What the ports of all protocols share: TLS with its files, the PROXY protocol and WebSocket. A socket's handlers run on
 * its event loop; reading files blocks. Depends on {@code quarry.message}, Vert.x and Netty.
 */
@NullMarked
package quarry.net;

import org.jspecify.annotations.NullMarked;
