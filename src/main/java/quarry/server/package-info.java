/**
 * Makes a process of the broker: settings, start and stop, probes and metrics. Uses CDI, as only the HTTP API also does. Start
 * and stop block the thread that calls them, so no event loop may. May depend on every package but {@code quarry.cli}
 * and {@code quarry.perf}.
 */
@NullMarked
package quarry.server;

import org.jspecify.annotations.NullMarked;
