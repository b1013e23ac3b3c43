package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

/** Checks that something did not happen early. How late it is depends on the machine, and is never checked. */
final class Stopwatch {
    /** The broker counts in whole milliseconds, from the start of the turn in which it read a frame. */
    private static final long SLACK_MILLIS = 20;

    private final long startMillis = System.currentTimeMillis();

    void assertAtLeast(long millis) {
        assertThat(System.currentTimeMillis() - startMillis)
                .as("milliseconds passed")
                .isGreaterThanOrEqualTo(millis - SLACK_MILLIS);
    }
}
