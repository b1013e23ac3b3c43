package quarry.mqtt;

import quarry.message.ShortString;
import quarry.mqtt.wire.Wire;

/** Topics and filters as routing keys and patterns: {@code /} is {@code .}, and {@code +} is {@code *}. */
final class Topics {
    static final String EXCHANGE = "amq.topic";

    private Topics() {}

    /** Throws a {@link Violation} for what is no topic to publish to. */
    static byte[] keyOf(byte[] topic) {
        if (topic.length > ShortString.MAX_BYTES || !isTopic(topic)) {
            throw Reason.TOPIC_NAME_INVALID.because("a topic must be 1 to 255 bytes of UTF-8, without wildcards");
        }
        return replace(topic.clone(), '/', '.');
    }

    /** The result may be no {@linkplain #isTopic topic}, since other protocols have other rules. */
    static byte[] topicOf(byte[] key) {
        return replace(key, '.', '/');
    }

    static boolean isTopic(byte[] text) {
        return text.length > 0 && !contains(text, '+') && !contains(text, '#') && Wire.isString(text);
    }

    static boolean contains(byte[] text, char wanted) {
        for (byte one : text) {
            if (one == wanted) {
                return true;
            }
        }
        return false;
    }

    /** In place. */
    static byte[] replace(byte[] text, char from, char to) {
        for (int i = 0; i < text.length; i++) {
            text[i] = text[i] == from ? (byte) to : text[i];
        }
        return text;
    }

    static boolean isFilter(String filter) {
        String[] levels = filter.split("/", -1);
        for (int i = 0; i < levels.length; i++) {
            boolean isWildcard = levels[i].equals("+") || (levels[i].equals("#") && i == levels.length - 1);
            if (!isWildcard && (levels[i].contains("+") || levels[i].contains("#"))) {
                return false;
            }
        }
        return !filter.isEmpty() && ControlPackets.isWellFormed(filter);
    }

    static String patternOf(String filter) {
        return filter.replace('/', '.').replace('+', '*');
    }

    static String filterOf(String pattern) {
        return pattern.replace('.', '/').replace('*', '+');
    }

    /** By MQTT's own rules, to which a dot is a letter like any other. */
    static boolean matches(String filter, String topic) {
        String[] wanted = filter.split("/", -1);
        String[] levels = topic.split("/", -1);
        for (int i = 0; i < wanted.length; i++) {
            if (wanted[i].equals("#")) {
                return true;
            }
            if (i == levels.length || !(wanted[i].equals("+") || wanted[i].equals(levels[i]))) {
                return false;
            }
        }
        return wanted.length == levels.length;
    }
}
