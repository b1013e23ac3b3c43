/**
 * {@code quarry perf}, a load generator for any AMQP 0-9-1 broker. Runs on the thread that calls the command. With its
 * sub-packages it depends only on {@code quarry.amqp.wire} and {@code quarry.message}.
 */
@NullMarked
package quarry.perf;

import org.jspecify.annotations.NullMarked;
