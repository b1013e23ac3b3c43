/**
 * MQTT 3.1, 3.1.1 and 5.0, mapped to {@code amq.topic} as RabbitMQ maps them. A connection lives on the event loop of
 * its socket. Depends on {@code quarry.protocol}, on {@code quarry.broker} and the values that it takes, and on Netty's
 * MQTT codec.
 */
@NullMarked
package quarry.mqtt;

import org.jspecify.annotations.NullMarked;
