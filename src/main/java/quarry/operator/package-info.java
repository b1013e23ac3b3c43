/**
 * {@code quarry operator}: runs clusters on Kubernetes and declares their topology, as a client of the API server and of
 * the HTTP API. Each round looks at how things stand and takes the next step, so it may be cut short anywhere. The
 * rounds of one {@link quarry.operator.WorkQueue} for one cluster never overlap.
 */
@NullMarked
package quarry.operator;

import org.jspecify.annotations.NullMarked;
