/**
 * The {@code quarry} command: parses the arguments and runs one subcommand, on the main thread. May depend on
 * {@code quarry.server} and {@code quarry.perf}; nothing depends on it.
 */
@NullMarked
package quarry.cli;

import org.jspecify.annotations.NullMarked;
