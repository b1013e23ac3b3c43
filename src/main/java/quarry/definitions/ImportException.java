package quarry.definitions;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Definitions that were refused, so nothing has changed. The message names the first cause and its line. */
public final class ImportException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ObjectNode details = JsonNodeFactory.instance.objectNode();

    ImportException(String message) {
        super(message, null, false, false);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }

    /** The lists {@code errors} and {@code unsupported}, if the causes lie in entries. */
    public ObjectNode details() {
        return details;
    }
}
