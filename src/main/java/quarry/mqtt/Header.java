package quarry.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ShortString;

/** The headers that carry what AMQP has no property for. The first two are RabbitMQ's. */
@SuppressWarnings("ImmutableEnumChecker") // Nothing changes a name's bytes.
enum Header {
    REPLY_TO_KEY("x-reply-to-topic"),
    CORRELATION_ID("x-correlation-id"),
    CONTENT_TYPE("x-mqtt-content-type"),
    /** A topic with a dot, which its key cannot tell from a slash. */
    TOPIC("x-mqtt-topic"),
    RESPONSE_TOPIC("x-mqtt-response-topic"),
    RETAIN("x-mqtt-retain"),
    UTF8_PAYLOAD("x-mqtt-utf8-payload"),
    PUBLISHER("x-mqtt-publisher"),
    /** Names and values in turn. */
    USER_PROPERTIES("x-mqtt-user-properties");

    private static final Set<String> TAKEN = Stream.concat(
                    Stream.of("CC", "BCC"), Stream.of(values()).map(header -> header.key.toString()))
            .collect(Collectors.toUnmodifiableSet());

    private final ShortString key;

    Header(String key) {
        this.key = ShortString.of(key);
    }

    /** Whether a user property can be the header of the same name. */
    static boolean isFree(String name) {
        return !TAKEN.contains(name) && name.getBytes(UTF_8).length <= ShortString.MAX_BYTES;
    }

    FieldTable.Entry with(FieldValue value) {
        return new FieldTable.Entry(key, value);
    }

    @Nullable
    FieldValue in(FieldTable headers) {
        return headers.isEmpty() ? null : headers.get(key);
    }
}
