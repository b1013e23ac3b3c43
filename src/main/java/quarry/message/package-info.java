/**
 * A message, its properties and field tables, kept as the bytes that arrived, and the errors that clients are told.
 * Values are immutable and shared between threads; readers and writers belong to one. Depends on nothing else.
 */
@NullMarked
package quarry.message;

import org.jspecify.annotations.NullMarked;
