package quarry.perf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.OptionalLong;
import picocli.CommandLine;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.perf.client.Endpoint;
import quarry.perf.load.Scenario;
import quarry.perf.report.Comparison;
import quarry.perf.report.Result;
import quarry.perf.report.ResultJson;
import quarry.perf.report.Round;

/** Reads an input as a broker's URI, a line of results and a scenario's options. Nothing is run. */
public final class PerfFuzz implements FuzzTarget {
    private static final Refusals REFUSALS = Refusals.of(IllegalArgumentException.class);

    @Override
    public List<byte[]> seeds() {
        var round = new Round(1, 2, 3L, 4L, 5L, new Round.Latency(1, 2, 3));
        return FuzzTarget.texts(
                "amqp://u%2B:p%3A@[::1]:5672/%2F",
                ResultJson.write(
                        new Result("s", "b", "quorum", "u", Result.Goal.RATE, List.of(round), OptionalLong.of(1))),
                "--producers~~2~~--queue-arg=a=1~~--exchange~~topic~~--duration~~0.5~~--protocol~~amqp");
    }

    @Override
    public void accept(byte[] input) throws Exception {
        String text = new String(input, UTF_8);
        REFUSALS.read(() -> Endpoint.parse(text, null))
                .ifPresent(endpoint -> assertThat(endpoint.port()).isBetween(0, 65_535));
        REFUSALS.roundTrip(input, line -> ResultJson.read(new String(line, UTF_8)), PerfFuzz::written);
        if (text.startsWith("-")) {
            readOptions(text.split(SEPARATOR, -1));
        }
    }

    private static byte[] written(Result result) {
        assertThat(Comparison.table(List.of(result), List.of(result))).contains(result.scenario());
        return ResultJson.write(result).getBytes(UTF_8);
    }

    private static void readOptions(String[] words) throws Exception {
        Scenario scenario = new Scenario();
        try {
            new CommandLine(scenario).setExpandAtFiles(false).parseArgs(words);
        } catch (CommandLine.ParameterException refused) {
            return;
        }
        REFUSALS.run(scenario::validate);
    }
}
