/**
 * What an operator can do beyond RabbitMQ's API and that takes more than one call of the broker: {@link
 * quarry.operations.Transfer} moves and redrives messages, {@link quarry.operations.Doctor} looks for what drops or
 * strands them, and {@link quarry.operations.RouteMap} charts their ways. Each class names its thread.
 * Depends on the public API of {@code quarry.broker} and the packages below.
 */
@NullMarked
package quarry.operations;

import org.jspecify.annotations.NullMarked;
