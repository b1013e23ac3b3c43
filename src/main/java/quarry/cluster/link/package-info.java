/**
 * Links between nodes, on Netty with mutual TLS 1.3. Start at {@link quarry.cluster.link.NettyLinks}. A link lives on one
 * event loop; handshakes and {@link quarry.cluster.link.Calls} have loops of their own, so that a busy broker does not
 * delay them. Depends on {@code quarry.cluster} and {@code quarry.message}.
 */
@NullMarked
package quarry.cluster.link;

import org.jspecify.annotations.NullMarked;
