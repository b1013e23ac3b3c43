/**
 * STOMP's frames, for the broker and for the load generator. Depends only on {@code quarry.message}.
 *
 * <p>Netty's codec is not used: it unescapes whatever the version, drops a header whose value has a colon, garbles
 * four-byte UTF-8, and has no limit on the number of headers.
 */
@NullMarked
package quarry.stomp.wire;

import org.jspecify.annotations.NullMarked;
