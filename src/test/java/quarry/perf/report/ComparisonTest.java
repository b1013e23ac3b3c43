package quarry.perf.report;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private static final long SECOND = 1_000_000_000;

    @Test
    void poolsRepeatedRunsAndTakesTheBetterQueueType() {
        List<Result> first = List.of(rate("classic", 9000), rate("classic", 1000), rate("classic", 4000));
        List<Result> second = List.of(rate("classic", 500), rate("quorum", 2000));
        assertEquals("| fill | 4,000/s | 2,000/s (quorum) | 2.0x | 250.00 | 500.00 | 2.0x |", row(first, second));
    }

    @Test
    void lowerLatencyIsBetter() {
        assertEquals(
                "| paced | p99 0.50 ms | p99 2.00 ms | 4.0x | - | - | - |",
                row(List.of(latency(500_000)), List.of(latency(3_000_000), latency(2_000_000), latency(1_000_000))));
    }

    @Test
    void aScenarioOfOneBrokerHasNoRatio() {
        assertEquals("| fill | 1,000/s | - | - | 1,000.00 | - | - |", row(List.of(rate("classic", 1000)), List.of()));
    }

    @Test
    void resultsSurviveJson() {
        for (Result result : List.of(rate("quorum", 7), latency(9))) {
            assertEquals(result, ResultJson.read(ResultJson.write(result)));
        }
    }

    private static String row(List<Result> first, List<Result> second) {
        return Comparison.table(first, second).lines().toList().get(2);
    }

    private static Result rate(String queueType, long count) {
        List<Round> rounds = List.of(new Round(count, SECOND, SECOND, SECOND, 5L, null));
        return new Result("fill", "A", queueType, "publishes", Result.Goal.RATE, rounds, OptionalLong.of(1));
    }

    private static Result latency(long p99Nanos) {
        List<Round> rounds = List.of(new Round(1, SECOND, null, null, null, new Round.Latency(1, p99Nanos, SECOND)));
        return new Result("paced", "A", "classic", "deliveries", Result.Goal.LATENCY, rounds, OptionalLong.empty());
    }
}
