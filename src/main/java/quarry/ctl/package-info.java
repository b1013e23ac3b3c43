/**
 * {@code quarry ctl}: rabbitmqctl's verbs, and Quarry's own, as a client of the HTTP API. Runs on the thread that calls
 * the command, and takes only the reading of files from {@code quarry.net} and {@code quarry.message}.
 */
@NullMarked
package quarry.ctl;

import org.jspecify.annotations.NullMarked;
