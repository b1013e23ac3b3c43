package quarry.blackbox;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** For tests that set the heap's size, which the native executable does not take from the environment. */
@Retention(RetentionPolicy.RUNTIME)
@DisabledIfSystemProperty(named = "quarry.command", matches = ".*-runner", disabledReason = "needs JAVA_OPTS")
@interface JvmOnly {}
