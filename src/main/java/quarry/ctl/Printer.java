package quarry.ctl;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;

/** Standard output, in the format and at the length that the options ask for. */
final class Printer {
    enum Format {
        TABLE,
        JSON,
        CSV,
        PRETTY_TABLE
    }

    private final Terminal terminal;
    private final Format format;
    private final boolean quiet;
    private final boolean headers;

    Printer(Arguments arguments, Terminal terminal) {
        this.terminal = terminal;
        this.format = arguments
                .choice("--formatter", List.of("table", "json", "csv", "pretty_table"))
                .map(name -> Format.valueOf(name.toUpperCase(Locale.ROOT)))
                .orElse(Format.TABLE);
        boolean silent = arguments.has("--silent");
        this.quiet = silent || arguments.has("--quiet") || format == Format.JSON || format == Format.CSV;
        this.headers = !silent && !arguments.has("--no-table-headers");
    }

    boolean isJson() {
        return format == Format.JSON;
    }

    /** For a person: left out when a program is likely to read the output. */
    void remark(String text) {
        if (!quiet) {
            line(text);
        }
    }

    /** A verb's one result, as lines of text or as JSON. */
    void result(JsonNode json, String... lines) {
        for (String line : isJson() ? List.of(Json.write(json)) : List.of(lines)) {
            line(line);
        }
    }

    Table table(List<String> columns, Table.Cells cells) {
        return new Table(format, columns, cells, headers, this::write);
    }

    void line(String text) {
        write(visible(text));
    }

    /** Goes to standard error, to keep the output clean. */
    void aside(String text) {
        terminal.err().println(visible(text));
    }

    /** Overwrites the last progress; an empty text clears it. */
    void progress(String text) {
        if (terminal.interactive() && !quiet) {
            terminal.err().print("\r\033[K" + visible(text));
        }
    }

    private void write(String line) {
        terminal.out().println(line);
        requireWritten();
    }

    /** A full disk must not pass for a complete list, and a closed pipe ends a long one. */
    void requireWritten() {
        if (terminal.out().checkError()) {
            throw Exit.FILE.because("cannot write to standard output");
        }
    }

    /** Spells out what would split a row, steer a terminal or reorder a line. The escapes are JSON's. */
    static String visible(String text) {
        var visible = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            switch (c) {
                case '\t' -> visible.append("\\t");
                case '\n' -> visible.append("\\n");
                case '\r' -> visible.append("\\r");
                default -> {
                    if (Character.isISOControl(c) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069)) {
                        visible.append("\\u%04x".formatted((int) c));
                    } else {
                        visible.append(c);
                    }
                }
            }
        }
        return visible.toString();
    }
}
