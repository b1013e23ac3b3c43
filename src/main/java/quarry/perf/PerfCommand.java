package quarry.perf;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;
import quarry.perf.client.Endpoint;
import quarry.perf.client.RunFailure;
import quarry.perf.load.Run;
import quarry.perf.load.Scenario;
import quarry.perf.report.Comparison;
import quarry.perf.report.Result;
import quarry.perf.report.ResultJson;

/** The {@code perf} subcommand. It exits with 1 if the broker failed a check, and with 2 after a wrong option. */
@Command(
        name = "perf",
        description = "Measures any AMQP 0-9-1 broker, and checks every delivery.",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 110)
public final class PerfCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(arity = "0..1", paramLabel = "SCENARIO", description = "A scenario from --list. Options override it.")
    @Nullable
    String name;

    @Option(names = "--uri", paramLabel = "URI", description = "The broker (default: amqp://guest:guest@127.0.0.1).")
    String uri = "amqp://127.0.0.1";

    @Option(
            names = "--declare-at",
            paramLabel = "URI",
            description = "Another node of the cluster, to declare and so to lead the queues of a flow.")
    @Nullable
    String declaringUri;

    @Option(
            names = "--ca",
            paramLabel = "FILE",
            description = "For amqps: the authorities to trust (default: the JDK's).")
    @Nullable
    Path authorities;

    @Option(names = "--broker-pid", paramLabel = "PID", description = "Also report this process's CPU and memory.")
    @Nullable
    Long brokerPid;

    @Option(names = "--json", description = "Print the result as one line of JSON.")
    boolean json;

    @Option(names = "--list", description = "List the named scenarios.")
    boolean list;

    @Option(names = "--compare", arity = "2", paramLabel = "FILE", description = "Tabulate two files of --json lines.")
    List<Path> compared = new ArrayList<>();

    @Mixin
    Scenario scenario = new Scenario();

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        try {
            out.println(list ? NamedScenarios.list() : compared.isEmpty() ? run(err) : compare());
            return ExitCode.OK;
        } catch (IllegalArgumentException | RunFailure e) {
            err.println("quarry perf: " + e.getMessage());
            return e instanceof RunFailure ? ExitCode.SOFTWARE : ExitCode.USAGE;
        } finally {
            out.flush();
            err.flush();
        }
    }

    private String run(PrintWriter err) {
        ParseResult given = spec.commandLine().getParseResult();
        if (given.hasMatchedOption("--count") && given.hasMatchedOption("--duration")) {
            throw new IllegalArgumentException("give either --count or --duration");
        }
        if (name != null) {
            NamedScenarios.apply(name, given);
        }
        scenario.validate();
        Endpoint endpoint = Endpoint.parse(uri, authorities);
        if (NamedScenarios.TLS.equals(name) && endpoint.tls() == null) {
            throw new IllegalArgumentException("the scenario tls needs an amqps:// URI");
        }
        Endpoint declaring = declaringUri == null ? endpoint : Endpoint.parse(declaringUri, authorities);
        Run run = new Run(name == null ? "custom" : name, scenario, endpoint, declaring, brokerProcess(), err);
        Result result = Interruptible.call(run::perform);
        if (!json) {
            return result.toText();
        }
        err.println(result.toText());
        return ResultJson.write(result);
    }

    private Optional<ProcessHandle> brokerProcess() {
        return Optional.ofNullable(brokerPid)
                .map(pid -> ProcessHandle.of(pid)
                        .orElseThrow(() -> new IllegalArgumentException("--broker-pid: there is no process " + pid)));
    }

    private String compare() {
        return Comparison.table(read(compared.get(0)), read(compared.get(1)));
    }

    private static List<Result> read(Path file) {
        try {
            return Files.readAllLines(file).stream()
                    .filter(line -> !line.isBlank())
                    .map(ResultJson::read)
                    .toList();
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("there is no file " + file, e);
        } catch (IOException | IllegalArgumentException e) {
            throw new IllegalArgumentException("cannot read results from " + file + ": " + e.getMessage(), e);
        }
    }
}
