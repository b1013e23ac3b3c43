package quarry.definitions;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.regex.Pattern;

/** A YAML scalar without quotes. It stays the text that was typed, until something asks for a value of any type. */
final class Unquoted extends TextNode {
    private static final long serialVersionUID = 1;

    private static final Pattern BOOLEAN = Pattern.compile("true|True|TRUE|false|False|FALSE");
    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,18}");
    private static final Pattern FRACTION = Pattern.compile("-?(0|[1-9][0-9]*)\\.(0|[0-9]*[1-9])(E-?[0-9]{1,3})?");

    Unquoted(String text) {
        super(text);
    }

    /** A number only if that loses nothing of what was typed, so {@code 007} and {@code 1.10} are text. */
    JsonNode typed() {
        if (BOOLEAN.matcher(_value).matches()) {
            return BooleanNode.valueOf(Boolean.parseBoolean(_value));
        }
        if (FRACTION.matcher(_value).matches()) {
            return DoubleNode.valueOf(Double.parseDouble(_value));
        }
        try {
            return INTEGER.matcher(_value).matches() ? LongNode.valueOf(Long.parseLong(_value)) : this;
        } catch (NumberFormatException tooLarge) {
            return this;
        }
    }
}
