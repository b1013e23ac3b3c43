/** What any layer may count with. Plain Java, and depends on nothing. */
@NullMarked
package quarry.meter;

import org.jspecify.annotations.NullMarked;
