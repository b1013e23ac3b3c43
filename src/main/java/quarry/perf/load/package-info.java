/**
 * Turns a scenario into traffic, checks what arrives, and measures it. Runs on the thread of its event loop. Depends on
 * {@code quarry.perf.client}, {@code quarry.perf.report}, {@code quarry.amqp.wire} and {@code quarry.message}.
 */
@NullMarked
package quarry.perf.load;

import org.jspecify.annotations.NullMarked;
