package quarry.ctl;

import static quarry.ctl.Verb.verb;

import java.util.List;
import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;

/** All verbs by subject, and the verbs that describe the others. */
final class Catalog {
    /** The rabbitmqctl whose verbs and output these follow. Scripts choose their flags by it. */
    private static final String RABBITMQCTL_VERSION = "4.2.5";

    private record Subject(String title, Supplier<List<Verb>> verbs) {}

    private final CommandSpec ctl;
    private final List<Subject> subjects = List.of(
            new Subject("Queues and exchanges", QueueVerbs::all),
            new Subject("Messages", MessageVerbs::all),
            new Subject("Connections", ConnectionVerbs::all),
            new Subject("Virtual hosts", VhostVerbs::all),
            new Subject("Users", UserVerbs::all),
            new Subject("Permissions", PermissionVerbs::all),
            new Subject("Limits", LimitVerbs::all),
            new Subject("Policies and parameters", ParameterVerbs::all),
            new Subject("Definitions and backups", DefinitionVerbs::all),
            new Subject("Health", HealthVerbs::all),
            new Subject("Cluster", ClusterVerbs::all),
            new Subject("Help", this::helpVerbs));

    Catalog(CommandSpec ctl) {
        this.ctl = ctl;
    }

    Verb find(String name) {
        for (Subject subject : subjects) {
            for (Verb verb : subject.verbs().get()) {
                if (verb.name().equals(name)) {
                    return verb;
                }
            }
        }
        throw Exit.USAGE.because("there is no verb '%s' (see 'quarry ctl help')".formatted(name));
    }

    String overview() {
        CommandSpec global = Syntax.command("ctl", List.of(), Syntax.GLOBAL_OPTIONS);
        global.usageMessage()
                .customSynopsis("quarry ctl [OPTIONS] VERB [ARGUMENTS]")
                .description(ctl.usageMessage().description())
                .optionListHeading("%nOptions, before or after the verb:%n");
        var text = new StringBuilder(usage(global));
        for (Subject subject : subjects) {
            text.append("%n%s:%n".formatted(subject.title()));
            for (Verb verb : subject.verbs().get()) {
                text.append(
                        "  %-34s%s%n".formatted(verb.name(), verb.description().get(0)));
            }
        }
        return text.toString();
    }

    static String help(Verb verb) {
        return usage(verb.command());
    }

    private static String usage(CommandSpec command) {
        return new CommandLine(command).getUsageMessage(Ansi.OFF);
    }

    private List<Verb> helpVerbs() {
        return List.of(
                verb("help [VERB]", "Describes a verb, or lists them all.").runs(this::help),
                verb("completion", "Prints a completion script for bash and zsh.")
                        .note("Load it with: source <(quarry ctl completion)")
                        .runs(call -> call.terminal.out().print(completion())),
                verb("version", "Prints the version of rabbitmqctl that this command follows.")
                        .note("'quarry --version' prints Quarry's.")
                        .runs(call -> call.printer.result(
                                Json.object().put("version", RABBITMQCTL_VERSION), RABBITMQCTL_VERSION)));
    }

    private void help(Call call) {
        String text = call.arguments
                .find("VERB")
                .map(name -> ForeignVerbs.answer(name).map(line -> line + "\n").orElseGet(() -> help(find(name))))
                .orElseGet(this::overview);
        call.terminal.out().print(text);
    }

    private String completion() {
        Syntax.GLOBAL_OPTIONS.forEach(option -> ctl.addOption(option.spec()));
        for (Subject subject : subjects) {
            for (Verb verb : subject.verbs().get()) {
                CommandSpec command = verb.command();
                Syntax.GLOBAL_OPTIONS.forEach(option -> command.addOption(option.spec()));
                ctl.addSubcommand(verb.name(), command);
            }
        }
        return AutoComplete.bash(ctl.root().name(), ctl.root().commandLine());
    }
}
