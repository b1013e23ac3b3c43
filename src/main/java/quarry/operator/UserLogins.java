package quarry.operator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import quarry.operator.Secrets.Secret;
import quarry.operator.crd.Key;
import quarry.operator.crd.Login;
import quarry.operator.crd.Logins;
import quarry.operator.crd.TopologyResource;
import quarry.operator.crd.User;

/**
 * The logins of one cluster's {@link User} resources. It keeps each in the Secret that applications mount. It reads a
 * user's Secrets only once, so the rounds of a burst of changes can share it, and later ones need another.
 */
final class UserLogins implements Logins {
    private static final String PASSWORD_HASH = "passwordHash";

    private final Kubernetes kubernetes;
    private final Secrets secrets;
    private final Watched<TopologyResource<?>> resources;
    private final Key cluster;
    private final Map<String, Login> known = new ConcurrentHashMap<>();
    private final long createdNanos = System.nanoTime();

    UserLogins(Kubernetes kubernetes, Watched<TopologyResource<?>> resources, Key cluster) {
        this.kubernetes = kubernetes;
        this.secrets = new Secrets(kubernetes);
        this.resources = resources;
        this.cluster = cluster;
    }

    boolean isYoungerThan(Duration age) {
        return System.nanoTime() - createdNanos < age.toNanos();
    }

    @Override
    public Login of(Key user) {
        return of(resources
                .find(User.class, user)
                .filter(found -> !found.beingDeleted() && found.cluster().equals(cluster))
                .orElseThrow(() ->
                        new NotReady("UserMissing", "there is no User %s for cluster %s".formatted(user, cluster))));
    }

    @Override
    public Login of(User user) {
        return known.computeIfAbsent(user.edition(), edition -> resolve(user));
    }

    private Login resolve(User user) {
        Optional<Secret> imported = Optional.ofNullable(user.getSpec().importCredentialsSecret())
                .map(secret -> secrets.get(user.key().sibling(secret.name())));
        Optional<Secret> published = secrets.find(user.credentials());
        String username = Stream.concat(imported.stream(), published.stream())
                .flatMap(secret -> secret.find(Secrets.USERNAME).stream())
                .findFirst()
                .orElse(user.key().namespace() + "." + user.key().name());
        Optional<Login> given = imported.flatMap(secret -> read(username, secret));
        Optional<Login> kept = published.flatMap(secret -> read(username, secret));
        Login login = given.or(() -> kept).orElseGet(() -> new Login(username, Secrets.randomPassword(), ""));

        ObjectNode secret = Secrets.fill(Kind.SECRET.blank(user.credentials(), Map.of()), values(login));
        if (published.isEmpty()) {
            kubernetes.create(Kind.SECRET, Owners.give(secret, user));
        } else if (Owners.uidsOf(published.get().json())
                .contains(user.getMetadata().getUid())) {
            if (!kept.equals(Optional.of(login))
                    || !published.get().find(Secrets.USERNAME).equals(Optional.of(username))) {
                kubernetes.merge(Kind.SECRET, user.credentials(), secret);
            }
        } else if (given.or(() -> kept).isEmpty()) {
            throw new NotReady(
                    "SecretMissing",
                    "the Secret %s has no password, and is not the operator's to change".formatted(user.credentials()));
        }
        return login;
    }

    /** As in RabbitMQ's operator, a hash comes before a password, and an empty hash means a user without either. */
    private static Optional<Login> read(String username, Secret secret) {
        Optional<String> password = secret.find(Secrets.PASSWORD).filter(text -> !text.isEmpty());
        return secret.find(PASSWORD_HASH)
                .filter(hash -> !hash.isEmpty() || password.isEmpty())
                .map(hash -> new Login(username, "", hash))
                .or(() -> password.map(text -> new Login(username, text, "")));
    }

    private static Map<String, String> values(Login login) {
        return Map.of(
                Secrets.USERNAME,
                login.username(),
                Secrets.PASSWORD,
                login.password(),
                PASSWORD_HASH,
                login.passwordHash());
    }
}
