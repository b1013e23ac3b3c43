package quarry.perf.report;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A result as one line of JSON. It goes through a tree, because a native executable has no reflection. */
public final class ResultJson {
    private ResultJson() {}

    public static String write(Result result) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("scenario", result.scenario())
                .put("broker", result.broker())
                .put("queue_type", result.queueType())
                .put("unit", result.unit())
                .put("goal", result.goal().name().toLowerCase(Locale.ROOT));
        result.brokerPeakResidentBytes().ifPresent(bytes -> json.put("broker_peak_resident_bytes", bytes));
        write(result.median(), json.putObject("median"));
        ArrayNode rounds = json.putArray("rounds");
        result.rounds().forEach(round -> write(round, rounds.addObject()));
        return json.toString();
    }

    private static void write(Round round, ObjectNode json) {
        json.put("rate", round.rate())
                .put("count", round.count())
                .put("elapsed_ns", round.elapsedNanos())
                .put("broker_cpu_ns", round.brokerCpuNanos())
                .put("broker_cpu_ns_each", round.brokerCpuNanosEach())
                .put("client_cpu_ns", round.clientCpuNanos())
                .put("client_cpu_ns_each", round.clientCpuNanosEach())
                .put("broker_growth_bytes", round.brokerGrowthBytes());
        Round.Latency latency = round.latency();
        if (latency != null) {
            json.put("p50_ns", latency.p50Nanos())
                    .put("p99_ns", latency.p99Nanos())
                    .put("max_ns", latency.maxNanos());
        }
    }

    /** Throws an {@link IllegalArgumentException} if the line is not a result. */
    public static Result read(String line) {
        JsonNode json;
        try {
            json = new ObjectMapper().readTree(line);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e.getOriginalMessage(), e);
        }
        List<Round> rounds = new ArrayList<>();
        json.required("rounds").forEach(round -> rounds.add(readRound(round)));
        if (rounds.isEmpty()) {
            throw new IllegalArgumentException("a result has no rounds");
        }
        Long peak = optional(json, "broker_peak_resident_bytes");
        return new Result(
                json.required("scenario").asText(),
                json.required("broker").asText(),
                json.required("queue_type").asText(),
                json.required("unit").asText(),
                Result.Goal.valueOf(json.required("goal").asText().toUpperCase(Locale.ROOT)),
                rounds,
                peak == null ? OptionalLong.empty() : OptionalLong.of(peak));
    }

    private static Round readRound(JsonNode json) {
        return new Round(
                json.required("count").asLong(),
                json.required("elapsed_ns").asLong(),
                optional(json, "broker_cpu_ns"),
                optional(json, "client_cpu_ns"),
                optional(json, "broker_growth_bytes"),
                json.has("p99_ns")
                        ? new Round.Latency(
                                json.required("p50_ns").asLong(),
                                json.required("p99_ns").asLong(),
                                json.required("max_ns").asLong())
                        : null);
    }

    private static @Nullable Long optional(JsonNode json, String field) {
        return json.hasNonNull(field) ? json.required(field).asLong() : null;
    }
}
