package quarry.perf.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Two brokers' results side by side, as a Markdown table. A ratio above 1 favours the first. */
public final class Comparison {
    private Comparison() {}

    public static String table(List<Result> first, List<Result> second) {
        String firstName = brokerOf(first, "First");
        String secondName = brokerOf(second, "Second");
        List<String> rows = new ArrayList<>();
        rows.add(row(
                "Scenario",
                firstName,
                secondName,
                "Ratio",
                firstName + " CPU, us each",
                secondName + " CPU, us each",
                "CPU ratio"));
        rows.add("|---|--:|--:|--:|--:|--:|--:|");
        Stream.concat(first.stream(), second.stream())
                .map(Result::scenario)
                .distinct()
                .forEach(scenario -> rows.add(row(scenario, best(first, scenario), best(second, scenario))));
        return String.join(System.lineSeparator(), rows);
    }

    private static String brokerOf(List<Result> results, String fallback) {
        return results.isEmpty() ? fallback : results.get(0).broker();
    }

    /** Pools the rounds of repeated runs, and takes the queue type with the best median. */
    private static Optional<Result> best(List<Result> results, String scenario) {
        Map<String, Result> byQueueType = new LinkedHashMap<>();
        results.stream()
                .filter(result -> result.scenario().equals(scenario))
                .forEach(result -> byQueueType.merge(result.queueType(), result, Result::withRoundsOf));
        return byQueueType.values().stream().max(Comparator.comparingDouble(Result::score));
    }

    private static String row(String scenario, Optional<Result> first, Optional<Result> second) {
        Function<Result, Optional<Double>> cpu =
                result -> Optional.ofNullable(result.median().brokerCpuNanosEach());
        return row(
                scenario,
                first.map(Comparison::figure).orElse(Figures.ABSENT),
                second.map(Comparison::figure).orElse(Figures.ABSENT),
                ratio(first.map(Result::score), second.map(Result::score)),
                Figures.micros(first.flatMap(cpu).orElse(null)),
                Figures.micros(second.flatMap(cpu).orElse(null)),
                ratio(second.flatMap(cpu), first.flatMap(cpu)));
    }

    private static String figure(Result result) {
        String queueType = result.queueType().equals("classic") ? "" : " (" + result.queueType() + ")";
        return result.goal().figure(result.median()) + queueType;
    }

    private static String ratio(Optional<Double> dividend, Optional<Double> divisor) {
        return dividend.flatMap(above -> divisor.map(below -> above / below))
                .filter(Double::isFinite)
                .map(Figures::ratio)
                .orElse(Figures.ABSENT);
    }

    private static String row(String... cells) {
        return "| " + String.join(" | ", cells) + " |";
    }
}
