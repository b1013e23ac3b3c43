/**
 * Makes a sound data folder of what is left in a damaged one, while no broker runs. Depends on {@code
 * quarry.store.rocks} for the keys, and on {@code quarry.topology} and {@code quarry.queue} for what they mean.
 */
@NullMarked
package quarry.salvage;

import org.jspecify.annotations.NullMarked;
