package quarry.topology;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import quarry.message.ShortString;

/**
 * Limits the keys with which a user may publish to one topic exchange, and bind to it. In a pattern, {@code {username}},
 * {@code {vhost}} and {@code {client_id}} stand for the connection's own.
 */
public record TopicPermission(String vhost, String user, String exchange, String write, String read) {
    private static final Pattern VARIABLE = Pattern.compile("\\{(username|vhost|client_id)}");

    public TopicPermission {
        ShortString.of(exchange);
        compile(write, Map.of());
        compile(read, Map.of());
    }

    /** The keys that the user may publish with, or bind with. A client without an id matches no {@code {client_id}}. */
    public NamePattern keys(Permission.Right right, @Nullable String clientId) {
        Map<String, String> values = new HashMap<>(Map.of("username", user, "vhost", vhost));
        if (clientId != null) {
            values.put("client_id", clientId);
        }
        return compile(right == Permission.Right.WRITE ? write : read, values);
    }

    /** A value is quoted, so that a user named {@code .*} gains nothing by it. */
    private static NamePattern compile(String pattern, Map<String, String> values) {
        String expanded = VARIABLE.matcher(pattern).replaceAll(variable -> {
            String value = values.get(variable.group(1));
            return Matcher.quoteReplacement(value == null ? "(?!)" : Pattern.quote(value));
        });
        return new NamePattern(pattern.isEmpty() ? "^$" : expanded);
    }
}
