/**
 * The {@code quarry} command: parses the arguments and runs one subcommand, on the main thread. May depend on
 * {@code quarry.server}, {@code quarry.ctl}, {@code quarry.perf} and {@code quarry.broker}; nothing depends on it.
 */
@NullMarked
package quarry.cli;

import org.jspecify.annotations.NullMarked;
