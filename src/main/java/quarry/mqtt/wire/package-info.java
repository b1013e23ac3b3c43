/** MQTT's framing and data types, for the broker and the load generator. Depends on {@code quarry.message} and Netty. */
@NullMarked
package quarry.mqtt.wire;

import org.jspecify.annotations.NullMarked;
