package quarry;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/**
 * For a test that holds only while no leader is deposed against its plan, as one is when a busy machine stalls it for a
 * second. The test is repeated if it fails and that has happened. Its class must be a {@link Fixture}.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(SteadyLeaders.Repeater.class)
public @interface SteadyLeaders {
    interface Fixture {
        /** How often a leader has lost a group without handing it over. */
        long depositions() throws Exception;

        /** Waits until deposed leaders have noticed, and the cluster is as a test expects to find it. */
        void calmDown() throws Exception;

        /** Removes what a repetition would trip over. */
        default void startOver() throws Exception {}
    }

    final class Repeater implements BeforeTestExecutionCallback, TestExecutionExceptionHandler {
        private static final int MAX_REPETITIONS = 3;

        private long depositionsBefore;

        @Override
        public void beforeTestExecution(ExtensionContext context) throws Exception {
            depositionsBefore = ((Fixture) context.getRequiredTestInstance()).depositions();
        }

        @Override
        public void handleTestExecutionException(ExtensionContext context, Throwable first) throws Throwable {
            Fixture fixture = (Fixture) context.getRequiredTestInstance();
            Throwable failure = first;
            for (int repetition = 0; repetition < MAX_REPETITIONS && wasDisturbed(fixture, failure); repetition++) {
                System.out.println("Repeating a test that failed while a leader was deposed: " + failure);
                fixture.startOver();
                beforeTestExecution(context);
                try {
                    context.getExecutableInvoker().invoke(context.getRequiredTestMethod(), fixture);
                    return;
                } catch (Exception | AssertionError e) {
                    failure = e;
                }
            }
            throw failure;
        }

        private boolean wasDisturbed(Fixture fixture, Throwable failure) {
            try {
                fixture.calmDown();
                return fixture.depositions() > depositionsBefore;
            } catch (Exception | AssertionError e) {
                failure.addSuppressed(e);
                return false;
            }
        }
    }
}
