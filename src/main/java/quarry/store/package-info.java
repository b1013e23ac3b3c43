/**
 * The seam to the disk: ordered keys in a few families, changed by atomic batches. A batch is plain data, which is what
 * lets it be replicated. Any thread may call a store. Depends only on {@code quarry.message}.
 */
@NullMarked
package quarry.store;

import org.jspecify.annotations.NullMarked;
