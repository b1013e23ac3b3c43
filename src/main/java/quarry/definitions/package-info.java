/**
 * RabbitMQ's JSON for the broker's definitions, and whole files of them in JSON or YAML. Single values may be converted
 * on any thread; importing and exporting block, so they run on none of the event loops. Depends on
 * {@code quarry.broker} and what is below it.
 */
@NullMarked
package quarry.definitions;

import org.jspecify.annotations.NullMarked;
