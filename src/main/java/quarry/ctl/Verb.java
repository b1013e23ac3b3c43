package quarry.ctl;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Model.CommandSpec;
import quarry.ctl.Syntax.Option;

/** One thing that the command can do. It is plain data until it is asked for, when picocli's model is built from it. */
record Verb(String synopsis, List<String> description, List<Option> options, String banner, Consumer<Call> action) {

    /** @param synopsis the name and the operands: {@code set_user_tags USER [TAG...]} */
    static Builder verb(String synopsis, String summary) {
        return new Builder(synopsis, summary);
    }

    String name() {
        return words().get(0);
    }

    CommandSpec command() {
        CommandSpec command = Syntax.command(name(), words().subList(1, words().size()), options);
        command.usageMessage()
                .customSynopsis("quarry ctl [OPTIONS] " + synopsis)
                .description(description.toArray(String[]::new))
                .footer("%nFor the options that every verb takes, see 'quarry ctl help'.");
        return command;
    }

    private List<String> words() {
        return List.of(synopsis.split(" ", -1));
    }

    static final class Builder {
        private final String synopsis;
        private final List<String> description = new ArrayList<>();
        private final List<Option> options = new ArrayList<>();
        private String banner = "";

        private Builder(String synopsis, String summary) {
            this.synopsis = synopsis;
            description.add(summary);
        }

        /** A further paragraph of the verb's help. */
        Builder note(String text) {
            description.add(text);
            return this;
        }

        Builder option(String notation, String description) {
            options.add(new Option(notation, description));
            return this;
        }

        /** The line to print first, in which {@code {user}} stands for the operand USER. */
        Builder says(String banner) {
            this.banner = banner;
            return this;
        }

        Verb runs(Consumer<Call> action) {
            return new Verb(synopsis, List.copyOf(description), List.copyOf(options), banner, action);
        }

        Verb deletes(String route) {
            return runs(call -> call.api().delete(call.route(route)));
        }

        Verb lists(String route, Columns columns) {
            return describes(columns).runs(call -> columns.print(call, route));
        }

        Builder describes(Columns columns) {
            return note(columns.help());
        }
    }
}
