package quarry.ctl;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/**
 * The {@code ctl} subcommand. Picocli builds every declared subcommand before it parses, and {@code quarry serve} would
 * pay for that. So this one declares none: it takes its arguments unparsed, and builds only the verb that they name.
 */
@Command(
        name = "ctl",
        description = "Manages a running broker, with rabbitmqctl's verbs.",
        preprocessor = CtlCommand.TakeAllArguments.class)
public final class CtlCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    private final Supplier<Terminal> terminals;
    private final List<String> words = new ArrayList<>();

    public CtlCommand() {
        this.terminals = Terminal::ofProcess;
    }

    public CtlCommand(Terminal terminal) {
        this.terminals = () -> terminal;
    }

    @Override
    public Integer call() {
        Terminal terminal = terminals.get();
        try {
            run(terminal);
            return ExitCode.OK;
        } catch (Failure failure) {
            terminal.err().println("quarry ctl: " + Printer.visible(failure.reason));
            return failure.exit.status;
        }
    }

    private void run(Terminal terminal) {
        if (words.stream().anyMatch(word -> word.contains("\uFFFD"))) {
            throw Exit.USAGE.because("an argument is not text in this locale; set LC_ALL=C.UTF-8");
        }
        CommandSpec upToVerb = Syntax.command("ctl", List.of("[REST...]"), List.of());
        upToVerb.parser().stopAtPositional(true);
        Arguments leading = Syntax.parse(upToVerb, words);
        List<String> rest = leading.all("REST");
        var catalog = new Catalog(spec);
        if (rest.isEmpty()) {
            terminal.out().print(catalog.overview());
            if (!leading.has("--help")) {
                throw Exit.USAGE.because("a verb is missing");
            }
            return;
        }
        Optional<String> needless = ForeignVerbs.answer(rest.get(0));
        if (needless.isPresent()) {
            new Printer(leading, terminal).aside(needless.get());
            return;
        }
        List<String> others = new ArrayList<>(words);
        others.remove(words.size() - rest.size());
        run(catalog.find(rest.get(0)), others, terminal);
    }

    private static void run(Verb verb, List<String> words, Terminal terminal) {
        try (var call = new Call(Syntax.parse(verb.command(), words), terminal)) {
            if (call.arguments.has("--help")) {
                terminal.out().print(Catalog.help(verb));
                return;
            }
            if (!verb.banner().isEmpty()) {
                call.announce(verb.banner());
            }
            verb.action().accept(call);
        } catch (Failure failure) {
            throw failure.exit == Exit.USAGE
                    ? Exit.USAGE.because("%s (see 'quarry ctl help %s')".formatted(failure.reason, verb.name()))
                    : failure;
        }
    }

    @RegisterForReflection
    static final class TakeAllArguments implements IParameterPreprocessor {
        @Override
        public boolean preprocess(
                Stack<String> arguments, CommandSpec command, @Nullable ArgSpec none, Map<String, Object> info) {
            while (!arguments.isEmpty()) {
                ((CtlCommand) command.userObject()).words.add(arguments.pop());
            }
            return true;
        }
    }
}
