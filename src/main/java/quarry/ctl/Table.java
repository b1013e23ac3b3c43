package quarry.ctl;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import quarry.ctl.Printer.Format;

/** Rows, laid out as rabbitmqctl does, which prints no header over none. Only a pretty table holds them back. */
final class Table {
    interface Cells {
        JsonNode of(JsonNode object, String column);
    }

    private final Format format;
    private final List<String> columns;
    private final Cells cells;
    private final boolean headers;
    private final Consumer<String> out;
    private final List<List<String>> heldBack = new ArrayList<>();
    private boolean empty = true;

    Table(Format format, List<String> columns, Cells cells, boolean headers, Consumer<String> out) {
        this.format = format;
        this.columns = columns;
        this.cells = cells;
        this.headers = headers;
        this.out = out;
    }

    void add(JsonNode object) {
        if (format == Format.JSON) {
            ObjectNode row = Json.object();
            columns.forEach(column -> row.set(column, cells.of(object, column)));
            out.accept((empty ? "[\n" : ",") + Printer.visible(Json.write(row)));
        } else {
            if (empty && headers) {
                addTexts(columns);
            }
            addTexts(columns.stream()
                    .map(column -> Printer.visible(text(cells.of(object, column))))
                    .toList());
        }
        empty = false;
    }

    void finish() {
        if (format == Format.JSON) {
            out.accept(empty ? "[]" : "]");
        } else if (!heldBack.isEmpty()) {
            drawBox();
        }
    }

    static String text(JsonNode cell) {
        if (cell.isArray()) {
            return Json.elements(cell).map(Table::text).collect(joining(", ", "[", "]"));
        }
        return cell.isObject() ? Json.write(cell) : cell.asText("");
    }

    private void addTexts(List<String> texts) {
        switch (format) {
            case PRETTY_TABLE -> heldBack.add(texts);
            case CSV ->
                out.accept(
                        texts.stream().map(cell -> cell.replace("\"", "\"\"")).collect(joining("\",\"", "\"", "\"")));
            default -> out.accept(String.join("\t", texts));
        }
    }

    private void drawBox() {
        int[] widths = new int[columns.size()];
        for (List<String> row : heldBack) {
            for (int i = 0; i < widths.length; i++) {
                widths[i] = Math.max(widths[i], width(row.get(i)));
            }
        }
        List<String> rules =
                IntStream.of(widths).mapToObj(width -> "─".repeat(width + 2)).toList();
        out.accept("┌" + String.join("┬", rules) + "┐");
        for (int line = 0; line < heldBack.size(); line++) {
            List<String> row = heldBack.get(line);
            out.accept(IntStream.range(0, widths.length)
                    .mapToObj(i -> row.get(i) + " ".repeat(widths[i] - width(row.get(i))))
                    .collect(joining(" │ ", "│ ", " │")));
            if (line == 0 && headers) {
                out.accept("├" + String.join("┼", rules) + "┤");
            }
        }
        out.accept("└" + String.join("┴", rules) + "┘");
    }

    /** In a terminal's cells, of which the East Asian scripts take two. */
    private static int width(String text) {
        return text.codePoints()
                .map(point -> switch (UnicodeScript.of(point)) {
                    case HAN, HIRAGANA, KATAKANA, HANGUL -> 2;
                    default -> 1;
                })
                .sum();
    }
}
