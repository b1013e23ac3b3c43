package quarry.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Runs {@code quarry ctl} in this process, with an environment and streams of its own. */
public record Ctl(Map<String, String> environment, List<String> options, String input, boolean interactive) {
    public record Run(int status, String out, String err) {}

    public static Ctl at(Object url) {
        return new Ctl(Map.of("QUARRY_URL", url.toString()), List.of(), "", false);
    }

    public Ctl withVariable(String name, Object value) {
        var changed = new HashMap<>(environment);
        changed.put(name, value.toString());
        return new Ctl(changed, options, input, interactive);
    }

    /** They go before the verb. */
    public Ctl withOptions(Object... more) {
        return new Ctl(environment, join(options, more), input, interactive);
    }

    public Ctl withInput(String text) {
        return new Ctl(environment, options, text, interactive);
    }

    public Ctl onATerminal() {
        return new Ctl(environment, options, input, true);
    }

    public Run run(Object... words) {
        var out = new ByteArrayOutputStream();
        var err = new ByteArrayOutputStream();
        var terminal = new Terminal(
                environment,
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8),
                interactive);
        int status = new CommandLine(new CtlCommand(terminal))
                .setExpandAtFiles(false)
                .execute(join(options, words).toArray(String[]::new));
        return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** The lines of a run that must succeed. */
    public List<String> ok(Object... words) {
        Run run = run(words);
        assertThat(run.status()).as("%s gave %s", List.of(words), run).isZero();
        return run.out().lines().toList();
    }

    public JsonNode json(Object... words) throws JsonProcessingException {
        return new ObjectMapper()
                .readTree(String.join("\n", withOptions("--formatter", "json").ok(words)));
    }

    /** The one line of error of a run that must end with this status. */
    public String fails(int status, Object... words) {
        Run run = run(words);
        assertThat(run.status()).as("%s gave %s", List.of(words), run).isEqualTo(status);
        assertThat(run.err()).hasLineCount(1).startsWith("quarry ctl: ");
        return run.err().strip();
    }

    private static List<String> join(List<String> first, Object[] more) {
        return Stream.concat(first.stream(), Stream.of(more).map(Object::toString))
                .toList();
    }
}
