package quarry.topology;

import java.net.InetAddress;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.ByteWriter;
import quarry.message.ReplyCode;
import quarry.plugin.AuthenticationBackend;
import quarry.store.StoreReader;
import quarry.topology.Catalog.Kind;
import quarry.topology.Change.Effect;

/** The users and what they may do. */
public final class Accounts implements AuthenticationBackend {
    /** Checked in place of a user who does not exist, so that the time taken does not tell. */
    private static final User NOBODY = new User("nobody", "", User.Hashing.SHA256, List.of());

    private record Seat(String vhost, String user) {
        ByteWriter key(Kind kind) {
            return kind.key().writeText(vhost).writeText(user);
        }
    }

    private final Catalog catalog;
    private final Map<String, User> users = new ConcurrentHashMap<>();
    private final Map<Seat, Permission> permissions = new ConcurrentHashMap<>();

    /** By exchange. The inner maps are replaced, never changed. */
    private final Map<Seat, Map<String, TopicPermission>> topicPermissions = new ConcurrentHashMap<>();

    Accounts(Catalog catalog) {
        this.catalog = catalog;
    }

    public Collection<User> users() {
        return Collections.unmodifiableCollection(users.values());
    }

    public @Nullable User findUser(String name) {
        return users.get(name);
    }

    @Override
    public Verdict authenticate(String user, byte[] password, InetAddress peer) {
        return users.getOrDefault(user, NOBODY).hasPassword(password) ? new StoredUser() : new Unproven();
    }

    /** A user who has logged in, as things are now: null if the user has since been deleted. */
    public @Nullable User refresh(User user) {
        return user.isStored() ? findUser(user.name()) : user;
    }

    /** What a user who has logged in may do in a vhost. */
    public @Nullable Permission permissionOf(User user, String vhost) {
        List<Permission> grants = user.grants();
        return grants == null
                ? findPermission(vhost, user.name())
                : grants.stream()
                        .filter(grant -> grant.vhost().equals(vhost))
                        .findFirst()
                        .orElse(null);
    }

    public Collection<Permission> permissions() {
        return Collections.unmodifiableCollection(permissions.values());
    }

    public @Nullable Permission findPermission(String vhost, String user) {
        return permissions.get(new Seat(vhost, user));
    }

    public List<TopicPermission> topicPermissions() {
        return topicPermissions.values().stream()
                .flatMap(byExchange -> byExchange.values().stream())
                .toList();
    }

    /** By exchange. */
    public Map<String, TopicPermission> topicPermissions(String vhost, String user) {
        return topicPermissions.getOrDefault(new Seat(vhost, user), Map.of());
    }

    void recover(StoreReader reader) {
        Catalog.forEach(reader, Kind.USER.key(), (key, fields) -> recoverUser(key.readText(), fields));
        Catalog.forEach(reader, Kind.PERMISSION.key(), (key, fields) -> {
            Seat seat = new Seat(key.readText(), key.readText());
            permissions.put(
                    seat,
                    new Permission(
                            seat.vhost,
                            seat.user,
                            new NamePattern(fields.text("configure")),
                            new NamePattern(fields.text("write")),
                            new NamePattern(fields.text("read"))));
        });
        Catalog.forEach(
                reader,
                Kind.TOPIC_PERMISSION.key(),
                (key, fields) -> add(new TopicPermission(
                        key.readText(), key.readText(), key.readText(), fields.text("write"), fields.text("read"))));
    }

    /** Format 1 had one user, who could do everything in its one vhost, and stored only the hash. */
    private void recoverUser(String name, Fields fields) {
        String hash = fields.text("password_hash");
        if (fields.has("tags")) {
            users.put(
                    name,
                    new User(name, hash, fields.constant("hashing", User.Hashing.values()), fields.texts("tags")));
        } else {
            users.put(name, new User(name, hash, User.Hashing.SHA256, List.of(User.Role.ADMINISTRATOR.tag())));
            permissions.put(new Seat(Schema.DEFAULT_VHOST, name), Permission.full(Schema.DEFAULT_VHOST, name));
            catalog.migrateBy(() -> {
                store(Objects.requireNonNull(users.get(name)));
                putPermission(Permission.full(Schema.DEFAULT_VHOST, name));
            });
        }
    }

    void copyFrom(Accounts other) {
        users.putAll(other.users);
        permissions.putAll(other.permissions);
        topicPermissions.putAll(other.topicPermissions);
    }

    Effect putUser(User user) {
        store(user);
        User before = users.put(user.name(), user);
        if (before == null) {
            catalog.announce("user.created", "name", user.name());
        } else if (!before.passwordHash().equals(user.passwordHash())) {
            catalog.announce(
                    "user.password." + (user.passwordHash().isEmpty() ? "cleared" : "changed"), "name", user.name());
        }
        if (before == null || !before.tags().equals(user.tags())) {
            catalog.announce("user.tags.set", "name", user.name(), "tags", user.tags());
        }
        return Effect.ofPut(before, user);
    }

    private void store(User user) {
        catalog.noteHadUser();
        catalog.put(
                Kind.USER.key().writeText(user.name()),
                Fields.NONE
                        .with("password_hash", user.passwordHash())
                        .with("hashing", user.hashing())
                        .with("tags", user.tags()));
    }

    Effect deleteUser(String name) {
        if (users.remove(name) == null) {
            return Effect.ABSENT;
        }
        deleteSeats(seat -> seat.user.equals(name));
        catalog.delete(Kind.USER.key().writeText(name));
        catalog.announce("user.deleted", "name", name);
        return Effect.DELETED;
    }

    void deleteAllFor(String vhost) {
        deleteSeats(seat -> seat.vhost.equals(vhost));
    }

    private void deleteSeats(Predicate<Seat> doomed) {
        permissions.keySet().stream().filter(doomed).forEach(seat -> deletePermission(seat.vhost, seat.user));
        topicPermissions.keySet().stream()
                .filter(doomed)
                .forEach(seat -> deleteTopicPermissions(seat.vhost, seat.user, null));
    }

    void checkExists(String user) {
        if (!users.containsKey(user)) {
            throw new BrokerException(ReplyCode.NOT_FOUND, "no user '" + user + "'");
        }
    }

    Effect putPermission(Permission permission) {
        checkExists(permission.user());
        Seat seat = new Seat(permission.vhost(), permission.user());
        String configure = permission.configure().toString();
        String write = permission.write().toString();
        String read = permission.read().toString();
        catalog.put(
                seat.key(Kind.PERMISSION),
                Fields.NONE.with("configure", configure).with("write", write).with("read", read));
        catalog.announce(
                "permission.created",
                "vhost",
                seat.vhost,
                "user",
                seat.user,
                "configure",
                configure,
                "write",
                write,
                "read",
                read);
        return Effect.ofPut(permissions.put(seat, permission), permission);
    }

    Effect deletePermission(String vhost, String user) {
        Seat seat = new Seat(vhost, user);
        if (permissions.remove(seat) == null) {
            return Effect.ABSENT;
        }
        catalog.delete(seat.key(Kind.PERMISSION));
        catalog.announce("permission.deleted", "vhost", vhost, "user", user);
        return Effect.DELETED;
    }

    Effect putTopicPermission(TopicPermission permission) {
        checkExists(permission.user());
        catalog.put(
                key(permission), Fields.NONE.with("write", permission.write()).with("read", permission.read()));
        announce("topic.permission.created", permission);
        return Effect.ofPut(add(permission), permission);
    }

    /** Returns the one that it replaces. */
    private @Nullable TopicPermission add(TopicPermission permission) {
        Map<String, TopicPermission> byExchange =
                new HashMap<>(topicPermissions(permission.vhost(), permission.user()));
        TopicPermission before = byExchange.put(permission.exchange(), permission);
        topicPermissions.put(new Seat(permission.vhost(), permission.user()), Map.copyOf(byExchange));
        return before;
    }

    Effect deleteTopicPermissions(String vhost, String user, @Nullable String exchange) {
        Map<String, TopicPermission> before = topicPermissions(vhost, user);
        Map<String, TopicPermission> kept = new HashMap<>();
        before.forEach((name, permission) -> {
            if (exchange == null || exchange.equals(name)) {
                catalog.delete(key(permission));
                announce("topic.permission.deleted", permission);
            } else {
                kept.put(name, permission);
            }
        });
        topicPermissions.compute(new Seat(vhost, user), (seat, old) -> kept.isEmpty() ? null : Map.copyOf(kept));
        return kept.size() == before.size() ? Effect.ABSENT : Effect.DELETED;
    }

    private static ByteWriter key(TopicPermission permission) {
        return new Seat(permission.vhost(), permission.user())
                .key(Kind.TOPIC_PERMISSION)
                .writeText(permission.exchange());
    }

    private void announce(String event, TopicPermission permission) {
        catalog.announce(
                event, "vhost", permission.vhost(), "user", permission.user(), "exchange", permission.exchange());
    }
}
