package quarry.definitions;

import java.io.ByteArrayInputStream;
import java.io.FilterReader;
import java.io.IOException;
import java.util.function.Supplier;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** SnakeYAML's events, with our limits and our errors. */
final class YamlEvents {
    /** SnakeYAML takes quadratic time over one long value, so a longer line is refused. */
    private static final int MAX_LINE_CHARS = 1024 * 1024;

    private final Parser parser;
    private int linesRead = 1;

    YamlEvents(byte[] content) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Source.MAX_BYTES);
        parser = new ParserImpl(new StreamReader(new Characters(content)), options);
    }

    Event peek() {
        return explained(parser::peekEvent);
    }

    Event next() {
        return explained(parser::getEvent);
    }

    /** Takes the next event if it is of this kind. */
    boolean skip(Event.ID kind) {
        boolean found = peek().is(kind);
        if (found) {
            next();
        }
        return found;
    }

    /** Where the next event starts. */
    int line() {
        return peek().getStartMark().getLine() + 1;
    }

    private Event explained(Supplier<Event> step) {
        try {
            return step.get();
        } catch (MarkedYAMLException e) {
            throw new SyntaxException(e.getProblemMark().getLine() + 1, "not valid YAML: " + problem(e));
        } catch (YAMLException e) {
            throw new SyntaxException(linesRead, "not valid YAML: it is not UTF-8");
        }
    }

    private static String problem(MarkedYAMLException e) {
        if (e.getProblem().contains("(TAB)")) {
            return "a tab is used to indent, where only spaces may be";
        }
        if (e.getProblem().contains("cannot start any token")) {
            return "text that starts with @, % or ` must be in quotes";
        }
        // What was found instead is left out, because it may be part of a password.
        String problem = e.getProblem().replaceFirst("(?s)(,? but (found|got)|(?<=tag handle) ).*", "");
        return e.getContext() == null || e.getContextMark() == null
                ? problem
                : "%s %s from line %d"
                        .formatted(problem, e.getContext(), e.getContextMark().getLine() + 1);
    }

    /** Checks what SnakeYAML would refuse without a line, or be slow over. */
    private final class Characters extends FilterReader {
        private int lineChars;

        Characters(byte[] content) {
            super(new UnicodeReader(new ByteArrayInputStream(content)));
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            for (int i = offset; i < offset + count; i++) {
                check(buffer[i]);
            }
            return count;
        }

        private void check(char character) {
            if (character == '\n') {
                linesRead++;
            } else if (!Character.isSurrogate(character) && !StreamReader.isPrintable(character)) {
                throw new SyntaxException(
                        linesRead, "not valid YAML: it has the control character U+%04X".formatted((int) character));
            }
            lineChars = character == '\n' ? 0 : lineChars + 1;
            if (lineChars > MAX_LINE_CHARS) {
                throw new SyntaxException(linesRead, "a line is longer than " + MAX_LINE_CHARS + " characters");
            }
        }
    }
}
