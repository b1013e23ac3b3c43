/**
 * The custom resources, and what each means to the broker. The files in {@code kubernetes/crds} are generated from these
 * types. The API server fills in defaults and checks the rules, so a field without {@code @Nullable} is always there.
 */
@NullMarked
package quarry.operator.crd;

import org.jspecify.annotations.NullMarked;
