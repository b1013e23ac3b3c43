/**
 * What GraalVM needs to compile Quarry ahead of time, beside the files in {@code META-INF/native-image}. Only its builder
 * loads these classes, and they depend on no other package.
 */
@NullMarked
package quarry.aot;

import org.jspecify.annotations.NullMarked;
