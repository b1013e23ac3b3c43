package quarry.perf.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rounds of one scenario on one broker. */
public record Result(
        String scenario,
        String broker,
        String queueType,
        String unit,
        Goal goal,
        List<Round> rounds,
        OptionalLong brokerPeakResidentBytes) {

    /** What makes one round better than another. */
    public enum Goal {
        RATE,
        LATENCY,
        /** The least growth of the broker's resident memory. */
        MEMORY;

        /** Higher is better. */
        double score(Round round) {
            return switch (this) {
                case RATE -> round.rate();
                case LATENCY -> 1 / round.p99Nanos();
                case MEMORY -> 1 / round.brokerGrowthBytesEach();
            };
        }

        String figure(Round round) {
            return switch (this) {
                case RATE -> Figures.rate(round.rate());
                case LATENCY -> "p99 " + Figures.millis(round.p99Nanos());
                case MEMORY -> Figures.kilobytes(round.brokerGrowthBytesEach()) + " each";
            };
        }
    }

    /** The middle round or, of two in the middle, the worse. */
    Round median() {
        return rounds.stream()
                .sorted(Comparator.comparingDouble(goal::score))
                .toList()
                .get((rounds.size() - 1) / 2);
    }

    double score() {
        return goal.score(median());
    }

    Result withRoundsOf(Result other) {
        List<Round> all = Stream.concat(rounds.stream(), other.rounds.stream()).toList();
        return new Result(scenario, broker, queueType, unit, goal, all, brokerPeakResidentBytes);
    }

    /** A summary for people. */
    public String toText() {
        Round median = median();
        List<String> lines = new ArrayList<>();
        lines.add(scenario + " on " + broker + ", " + queueType + " queues");
        lines.add(line(unit, Figures.rate(median.rate())));
        Round.Latency latency = median.latency();
        if (latency != null) {
            lines.add(line(
                    "latency",
                    "p50 " + Figures.millis((double) latency.p50Nanos()) + ", p99 " + Figures.millis(median.p99Nanos())
                            + ", max " + Figures.millis((double) latency.maxNanos())));
        }
        lines.add(line("rounds", rounds.stream().map(goal::figure).collect(Collectors.joining(", "))));
        if (median.brokerCpuNanos() != null) {
            lines.add(line("broker CPU", Figures.micros(median.brokerCpuNanosEach()) + " us each"));
        }
        lines.add(line("client CPU", Figures.micros(median.clientCpuNanosEach()) + " us each"));
        brokerPeakResidentBytes.ifPresent(
                bytes -> lines.add(line("broker peak", Math.round(bytes / 1e6) + " MB resident")));
        return String.join(System.lineSeparator(), lines);
    }

    private static String line(String label, String value) {
        return "  %-12s %s".formatted(label, value);
    }
}
