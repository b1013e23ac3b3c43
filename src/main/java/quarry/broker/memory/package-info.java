/**
 * What keeps clients from filling the heap, beside the queues' own budget. {@link quarry.broker.memory.HeapShares} has
 * the sizes. For any thread.
 */
@NullMarked
package quarry.broker.memory;

import org.jspecify.annotations.NullMarked;
