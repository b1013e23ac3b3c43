package quarry.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.HexFormat;
import java.util.UUID;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.topology.BindingDefinition;

/**
 * What tells apart the bindings between one source and one destination: the routing key, escaped, and after a tilde a
 * digest of the arguments if there are any.
 */
final class PropertiesKey {
    private static final char SEPARATOR = '~';

    private PropertiesKey() {}

    static String of(BindingDefinition binding) {
        String key = URLEncoder.encode(binding.key().toString(), UTF_8).replace("*", "%2A");
        return binding.arguments().isEmpty() && !key.isEmpty() ? key : key + SEPARATOR + digest(binding.arguments());
    }

    /** Clients also send a routing key as it is, such as {@code orders.#}, so it is compared unescaped. */
    static boolean names(String given, BindingDefinition binding) {
        int separator = given.indexOf(SEPARATOR);
        String key = separator < 0 ? given : given.substring(0, separator);
        String digest = separator < 0 ? "" : given.substring(separator + 1);
        return unescaped(key).equals(binding.key().toString()) && digest.equals(digest(binding.arguments()));
    }

    private static String unescaped(String key) {
        try {
            return URLDecoder.decode(key, UTF_8);
        } catch (IllegalArgumentException notEscaped) {
            return key;
        }
    }

    private static String digest(FieldTable arguments) {
        if (arguments.isEmpty()) {
            return "";
        }
        UUID whole =
                UUID.nameUUIDFromBytes(new ByteWriter().writeTable(arguments).finish());
        return HexFormat.of().toHexDigits(whole.getLeastSignificantBits());
    }
}
