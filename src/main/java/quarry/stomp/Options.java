package quarry.stomp;

import java.util.List;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.queue.QueueArgument;
import quarry.stomp.wire.Command;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.Header;
import quarry.topology.QueueDefinition;

/** Reads headers, which are all text, as the flags, numbers and arguments that they stand for. */
final class Options {
    private static final List<String> CONSUMER_ARGUMENTS = List.of("x-priority", "x-stream-offset");

    private Options() {}

    /** A value that is neither is refused: {@code persistent:yes} must not quietly make a message transient. */
    static boolean flag(Frame frame, Header header, boolean fallback) {
        String text = frame.text(header);
        if (text != null && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
            throw Complaint.invalid(header, "true or false");
        }
        return text == null ? fallback : text.length() == "true".length();
    }

    /** {@code persistent} is an older name for it, except on a SEND, where it is about the message. */
    static boolean durable(Frame frame, boolean fallback) {
        boolean byOldName = frame.command() == Command.SEND ? fallback : flag(frame, Header.PERSISTENT, fallback);
        return flag(frame, Header.DURABLE, byOldName);
    }

    static long number(Frame frame, Header header, long max) {
        long number = frame.number(header);
        if (number < 0 || number > max) {
            throw Complaint.invalid(header, "a number from 0 to " + max);
        }
        return number;
    }

    static FieldTable queueArguments(Frame frame) {
        String type = frame.text(QueueDefinition.TYPE_ARGUMENT);
        FieldTable table = type == null
                ? FieldTable.EMPTY
                : FieldTable.EMPTY.with(QueueDefinition.TYPE_ARGUMENT, FieldValue.of(type));
        for (QueueArgument argument : QueueArgument.values()) {
            String text = frame.text(argument.argumentName());
            if (text != null) {
                // A routing key may look like a number.
                boolean isText = argument.rule().faultIn(FieldValue.of(text)) == null;
                table = table.with(argument.argumentName(), isText ? FieldValue.of(text) : typed(text));
            }
        }
        return table;
    }

    static FieldTable consumerArguments(Frame frame) {
        FieldTable table = FieldTable.EMPTY;
        for (String name : CONSUMER_ARGUMENTS) {
            String text = frame.text(name);
            table = text == null ? table : table.with(name, typed(text));
        }
        return table;
    }

    private static FieldValue typed(String text) {
        if (text.matches("true|false")) {
            return FieldValue.of(Boolean.parseBoolean(text));
        }
        if (text.matches("-?\\d{1,18}")) {
            return FieldValue.of(Long.parseLong(text));
        }
        return text.matches("\\d{1,18}\\.\\d{1,18}") ? FieldValue.of(Double.parseDouble(text)) : FieldValue.of(text);
    }
}
