package quarry.blackbox;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** For tests that set the heap's size or load jars, neither of which a native executable does. */
@Retention(RetentionPolicy.RUNTIME)
@DisabledIfSystemProperty(named = "quarry.command", matches = ".*-runner", disabledReason = "needs a JVM")
@interface JvmOnly {}
