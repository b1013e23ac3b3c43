package quarry.ctl;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Builds picocli's model from short notations, and parses by it. Without annotations it needs no reflection. */
final class Syntax {
    /** @param notation the names and then the value's label, if it takes one: {@code -p --vhost VHOST} */
    record Option(String notation, String description) {
        OptionSpec spec() {
            List<String> words = List.of(notation.split(" ", -1));
            String last = words.get(words.size() - 1);
            OptionSpec.Builder option = OptionSpec.builder(
                            words.stream().filter(word -> word.startsWith("-")).toArray(String[]::new))
                    .description(description);
            return (last.startsWith("-")
                            ? option.arity("0")
                            : option.type(String.class).paramLabel(last))
                    .build();
        }
    }

    static final List<Option> GLOBAL_OPTIONS = List.of(
            new Option("-p --vhost VHOST", "The virtual host (default: /)."),
            new Option("-q --quiet", "Do not say what is being done."),
            new Option("-s --silent", "The same, and print no table headers."),
            new Option("--no-table-headers", "Print no table headers."),
            new Option("--formatter FORMAT", "table (the default), json, csv or pretty_table."),
            new Option("-t --timeout SECONDS", "How long to wait for each answer (default: 60)."),
            new Option("-n --node NODE", "A node of the broker at the URL, for the verbs that concern one node."),
            new Option("-l --longnames", "Has no effect."),
            new Option("--url URL", "The HTTP API (default: QUARRY_URL, or port QUARRY_HTTP_PORT or 15672 here)."),
            new Option("--username USER", "Default: QUARRY_USERNAME, QUARRY_DEFAULT_USER or guest."),
            new Option("--password PASSWORD", "Default: QUARRY_PASSWORD, QUARRY_DEFAULT_PASS or guest."),
            new Option("--password-file FILE", "Its first line is the password (default: QUARRY_PASSWORD_FILE)."),
            new Option("--cacert FILE", "The PEM certificates to trust for https (default: QUARRY_CACERT)."),
            new Option("--cert FILE", "A PEM client certificate, if the broker asks for one."),
            new Option("--key FILE", "Its private key (default: in the same file)."));

    private static final Option HELP = new Option("-h -? --help", "Show the help.");
    private static final int HELP_WIDTH = 110;

    private Syntax() {}

    /** @param operands each one {@code NAME}, {@code [NAME]} or {@code [NAME...]} */
    static CommandSpec command(String name, List<String> operands, List<Option> options) {
        CommandSpec command = CommandSpec.create().name(name);
        command.usageMessage().width(HELP_WIDTH).longOptionsMaxWidth(32).sortOptions(false);
        options.forEach(option -> command.addOption(option.spec()));
        for (int i = 0; i < operands.size(); i++) {
            String operand = operands.get(i);
            PositionalParamSpec.Builder positional = PositionalParamSpec.builder()
                    .paramLabel(operand.replaceAll("[\\[\\].]", ""))
                    .hidden(true);
            if (operand.endsWith("...]")) {
                positional.index(i + "..*").arity("0..*").type(String[].class);
            } else {
                boolean required = !operand.startsWith("[");
                positional.index(String.valueOf(i)).type(String.class);
                positional.arity(required ? "1" : "0..1").required(required);
            }
            command.addPositional(positional.build());
        }
        return command;
    }

    /** Adds the global options to the command, and parses. */
    static Arguments parse(CommandSpec command, List<String> words) {
        GLOBAL_OPTIONS.forEach(option -> command.addOption(option.spec()));
        command.addOption(HELP.spec().toBuilder().usageHelp(true).build());
        command.parser()
                .expandAtFiles(false)
                .overwrittenOptionsAllowed(true)
                .posixClusteredShortOptionsAllowed(false)
                .allowOptionsAsOptionParameters(true);
        try {
            return new Arguments(new CommandLine(command).parseArgs(words.toArray(String[]::new)));
        } catch (ParameterException mistake) {
            throw Exit.USAGE.because(describe(mistake, command));
        }
    }

    /** Picocli's own messages quote the arguments, and one of them may be a password. */
    private static String describe(ParameterException mistake, CommandSpec command) {
        if (mistake instanceof MissingParameterException missing) {
            return missing.getMissing().get(0) instanceof OptionSpec option
                    ? option.longestName() + " needs a value"
                    : missing.getMissing().get(0).paramLabel() + " is missing";
        }
        if (!(mistake instanceof UnmatchedArgumentException unmatched)) {
            return "an option that takes no value was given one";
        }
        if (command.positionalParameters().stream()
                .anyMatch(operand -> operand.paramLabel().equals("PASSWORD"))) {
            return "too many arguments or an unknown option; put -- before a password that starts with a dash";
        }
        String first = unmatched.getUnmatched().get(0);
        return first.startsWith("-") ? "unknown option " + first.split("=", 2)[0] : "too many arguments";
    }
}
