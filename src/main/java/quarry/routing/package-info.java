/**
 * Matches messages against one exchange's bindings. One thread binds and unbinds, at a cost that does not grow with the
 * table, while any thread routes without a lock. Depends on {@code quarry.plugin} and {@code quarry.message}.
 */
@NullMarked
package quarry.routing;

import org.jspecify.annotations.NullMarked;
