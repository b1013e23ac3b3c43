package quarry.ctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.ParseResult;

/** A parsed command line. An option goes by its name, as in {@code --tags}, and an operand by its label, {@code USER}. */
final class Arguments {
    private final ParseResult parsed;

    Arguments(ParseResult parsed) {
        this.parsed = parsed;
    }

    boolean has(String name) {
        return matched(name).isPresent();
    }

    List<String> all(String name) {
        return matched(name).map(ArgSpec::originalStringValues).orElse(List.of());
    }

    /** Of a repeated option the last counts, so that a wrapper script's choice can be overridden. */
    Optional<String> find(String name) {
        return all(name).stream().reduce((earlier, later) -> later);
    }

    String get(String name) {
        return find(name).orElseThrow(() -> Exit.USAGE.because(name + " is missing"));
    }

    Optional<Long> number(String name, long least) {
        return find(name).map(text -> {
            if (!text.matches("-?[0-9]{1,15}") || Long.parseLong(text) < least) {
                throw Exit.USAGE.because("%s must be a whole number, %d or more".formatted(name, least));
            }
            return Long.valueOf(text);
        });
    }

    Optional<String> choice(String name, List<String> choices) {
        Optional<String> chosen = find(name);
        if (chosen.isPresent() && !choices.contains(chosen.get())) {
            throw Exit.USAGE.because(name + " must be one of " + String.join(", ", choices));
        }
        return chosen;
    }

    /** A refusal does not quote the text: a parameter's value may hold a password. */
    JsonNode json(String name) {
        return Json.parse(get(name)).orElseThrow(() -> Exit.BAD_DATA.because(name + " is not valid JSON"));
    }

    JsonNode jsonObject(String name) {
        JsonNode value = json(name);
        if (!value.isObject()) {
            throw Exit.BAD_DATA.because(name + " must be a JSON object");
        }
        return value;
    }

    private Optional<? extends ArgSpec> matched(String name) {
        return name.startsWith("-")
                ? Optional.ofNullable(parsed.matchedOption(name))
                : parsed.matchedPositionals().stream()
                        .filter(operand -> operand.paramLabel().equals(name))
                        .findAny();
    }
}
