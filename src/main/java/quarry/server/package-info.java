/**
 * Makes a process of the broker: settings, start and stop, probes and metrics. The only package that uses CDI. Start
 * and stop block the thread that calls them, so no event loop may. May depend on every package but {@code quarry.cli}
 * and {@code quarry.perf}.
 */
@NullMarked
package quarry.server;

import org.jspecify.annotations.NullMarked;
