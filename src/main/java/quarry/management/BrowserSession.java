package quarry.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldValue;
import quarry.topology.Accounts;
import quarry.topology.Change;
import quarry.topology.GlobalParameters;
import quarry.topology.NamePattern;
import quarry.topology.Permission;
import quarry.topology.User;

/**
 * A browser's login, as an internal global parameter. It holds only digests, from which nobody can make its token.
 *
 * @param seal a digest of the token and the password's hash, so it stops fitting when the password changes
 * @param rights void for a stored user; the tags and permissions of one whom only a plugin knows
 */
record BrowserSession(String key, long endMillis, String seal, String user, FieldValue rights) {
    static final String KEY_PREFIX = GlobalParameters.INTERNAL_PREFIX + "session.";
    static final Duration LIFETIME = Duration.ofHours(8);

    /** A plugin is asked only at the login, so nothing else takes away what it has granted. */
    private static final Duration EXTERNAL_LIFETIME = Duration.ofHours(1);

    static BrowserSession of(String token, User user, long nowMillis) {
        long endMillis = nowMillis + (user.isStored() ? LIFETIME : EXTERNAL_LIFETIME).toMillis();
        return new BrowserSession(keyOf(token), endMillis, seal(token, user), user.name(), rightsOf(user));
    }

    static BrowserSession parse(String key, FieldValue value) {
        List<FieldValue> parts = value.asList();
        return new BrowserSession(
                key,
                parts.get(0).asLong(),
                parts.get(1).toString(),
                parts.get(2).toString(),
                parts.get(3));
    }

    static String keyOf(String token) {
        return KEY_PREFIX + digest(token);
    }

    Change toChange() {
        List<FieldValue> parts = List.of(FieldValue.of(endMillis), FieldValue.of(seal), FieldValue.of(user), rights);
        return new Change.PutGlobalParameter(key, FieldValue.of(parts));
    }

    /** The user as they are now, or null if the session is over. */
    @Nullable
    User findUser(Accounts accounts, String token, long nowMillis) {
        User found = rights.equals(FieldValue.VOID) ? accounts.findUser(user) : externalUser();
        return found != null && nowMillis < endMillis && seal.equals(seal(token, found)) ? found : null;
    }

    /** The tags, and then each permission. */
    private static FieldValue rightsOf(User user) {
        List<Permission> grants = user.grants();
        if (grants == null) {
            return FieldValue.VOID;
        }
        Stream<List<?>> permissions =
                grants.stream().map(one -> List.of(one.vhost(), one.configure(), one.write(), one.read()));
        return FieldValue.of(Stream.concat(Stream.of(user.tags()), permissions)
                .map(row -> FieldValue.of(
                        row.stream().map(part -> FieldValue.of(part.toString())).toList()))
                .toList());
    }

    private User externalUser() {
        List<List<String>> rows = rights.asList().stream()
                .map(row -> row.asList().stream().map(FieldValue::toString).toList())
                .toList();
        List<Permission> grants = rows.stream()
                .skip(1)
                .map(row -> new Permission(
                        row.get(0),
                        user,
                        new NamePattern(row.get(1)),
                        new NamePattern(row.get(2)),
                        new NamePattern(row.get(3))))
                .toList();
        return User.external(user, rows.get(0), grants);
    }

    private static String seal(String token, User user) {
        return digest(token + " " + user.passwordHash());
    }

    private static String digest(String text) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }
}
