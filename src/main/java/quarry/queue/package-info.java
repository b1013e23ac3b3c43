/**
 * One queue: which consumer gets which message, when a message expires, and what must be written before a publish is
 * safe. Start at {@link quarry.queue.QueueCore}.
 *
 * <p>A queue is deterministic and does no I/O: time and commands go in, effects and batches come out, all on the one
 * thread that owns it. Depends on {@code quarry.store}'s interfaces and {@code quarry.message}.
 */
@NullMarked
package quarry.queue;

import org.jspecify.annotations.NullMarked;
