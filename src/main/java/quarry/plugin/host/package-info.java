/** The broker's side of plugins: finds them at start, and keeps what they throw from going further than one operation. */
@NullMarked
package quarry.plugin.host;

import org.jspecify.annotations.NullMarked;
