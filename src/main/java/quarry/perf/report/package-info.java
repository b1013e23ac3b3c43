/**
 * Measured results as text, JSON and a comparison of two brokers. Its values are immutable, and it depends on no other
 * package of Quarry.
 */
@NullMarked
package quarry.perf.report;

import org.jspecify.annotations.NullMarked;
