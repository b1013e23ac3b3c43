package quarry.operator.crd;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a definitions file.
 *
 * @param username the user that it defines or gives rights to, or else empty
 */
public record Entry(String section, ObjectNode json, String username) {
    Entry(String section, ObjectNode json) {
        this(section, json, "");
    }

    public static Entry user(Login login, List<String> tags) {
        ObjectNode json = object().put("name", login.username())
                .put("password", login.password())
                .put("password_hash", login.passwordHash());
        tags.forEach(json.putArray("tags")::add);
        return new Entry("users", json, login.username());
    }

    public static Entry permission(String vhost, String user, Permission.Patterns patterns) {
        ObjectNode json = object().put("vhost", vhost)
                .put("user", user)
                .put("configure", patterns.configure())
                .put("write", patterns.write())
                .put("read", patterns.read());
        return new Entry("permissions", json, user);
    }

    static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** A limit that a spec leaves out is lifted. */
    static long limit(@Nullable Long value) {
        return value == null ? -1 : value;
    }

    /** Keeps a password out of logs. */
    @Override
    public String toString() {
        return section;
    }
}
