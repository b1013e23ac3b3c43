package quarry.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Optional;

/**
 * A path below {@code /api}, with its query.
 *
 * @param subject what the path names, such as "queue 'a' in vhost 'b'", for when the broker does not find it
 */
public record Route(String path, String subject) {
    public static final Route ROOT = new Route("", "");

    public Route then(String literal) {
        return new Route(path + "/" + literal, subject);
    }

    public Route named(String kind, String name) {
        if (name.isEmpty()) { // Most likely an unset variable, and without it the path would name something else.
            throw Exit.BAD_DATA.because("the name of the " + kind + " is empty");
        }
        String named = "%s '%s'".formatted(kind, name);
        return new Route(path + "/" + escape(name), subject.isEmpty() ? named : named + " in " + subject);
    }

    public Route query(String name, Object value) {
        return new Route(path + (path.contains("?") ? "&" : "?") + name + "=" + escape(value.toString()), subject);
    }

    Route queryIfGiven(String name, Optional<?> value) {
        return value.map(given -> query(name, given)).orElse(this);
    }

    private static String escape(String text) {
        return text.matches("\\.+")
                ? text.replace(".", "%2E")
                : URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
