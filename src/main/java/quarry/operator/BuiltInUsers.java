package quarry.operator;

import java.util.List;
import java.util.stream.Stream;
import quarry.operator.Secrets.Secret;
import quarry.operator.crd.Entry;
import quarry.operator.crd.Key;
import quarry.operator.crd.Login;
import quarry.operator.crd.Permission;

/**
 * The two administrators of every cluster. The operator has one to itself, which the first node creates, so that a new
 * password for the people's one never locks it out.
 */
final class BuiltInUsers {
    static final String OPERATOR = "quarry-operator";
    static final String ADMIN = "quarry-admin";

    private BuiltInUsers() {}

    /** Holds the operator's password and the nodes' shared secret. */
    static Key internalSecret(Key cluster) {
        return cluster.suffixed("-internal");
    }

    static Key adminSecret(Key cluster) {
        return cluster.suffixed("-default-user");
    }

    static boolean includes(String username) {
        return OPERATOR.equals(username) || ADMIN.equals(username);
    }

    static Entry admin(Secrets secrets, Key cluster) {
        Secret secret = secrets.get(adminSecret(cluster));
        if (!secret.get(Secrets.USERNAME).equals(ADMIN)) {
            throw NotReady.failed("the username in the Secret %s must be %s".formatted(secret.key(), ADMIN));
        }
        return Entry.user(new Login(ADMIN, secret.get(Secrets.PASSWORD), ""), List.of("administrator"));
    }

    /** An administrator needs a permission like anyone else to delete a queue or to connect. */
    static Stream<Entry> permissionsIn(String vhost) {
        return Stream.of(OPERATOR, ADMIN).map(user -> Entry.permission(vhost, user, Permission.Patterns.ALL));
    }
}
