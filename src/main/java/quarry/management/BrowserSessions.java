package quarry.management;

import io.vertx.core.Future;
import jakarta.inject.Singleton;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.broker.Broker;
import quarry.message.FieldValue;
import quarry.topology.Change;
import quarry.topology.Schema;
import quarry.topology.User;

/** The {@link BrowserSession sessions} of all browsers. They are definitions, so every node knows them. For any thread. */
@Singleton
final class BrowserSessions {
    /** Past either of these, a login ends the oldest session. */
    private static final int MAX_PER_USER = 20;

    private static final int MAX_IN_ALL = 2000;

    private static final int TOKEN_BYTES = 32;
    private static final long SHARING_PATIENCE_SECONDS = 5;

    /** Those that are not stored yet. A cluster without a majority stores nothing, and that is when people log in. */
    private final Map<String, BrowserSession> onThisNodeOnly = new ConcurrentHashMap<>();

    /** Gives the new session's token. */
    Future<String> open(Broker broker, User user, long nowMillis) {
        byte[] random = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(random);
        String token = HexFormat.of().formatHex(random);
        BrowserSession session = BrowserSession.of(token, user, nowMillis);

        List<Change> changes = new ArrayList<>(List.of(session.toChange()));
        displacedBy(session, broker.schema(), nowMillis).forEach(old -> changes.add(end(old.key())));
        onThisNodeOnly.put(session.key(), session);
        return broker.change(new Change.All(changes), user.name())
                .onSuccess(stored -> onThisNodeOnly.remove(session.key()))
                .timeout(SHARING_PATIENCE_SECONDS, TimeUnit.SECONDS)
                .transform(storedOrNot -> Future.succeededFuture(token));
    }

    private List<BrowserSession> displacedBy(BrowserSession added, Schema<?> schema, long nowMillis) {
        Stream<BrowserSession> stored = schema.parameters().all().entrySet().stream()
                .filter(parameter -> parameter.getKey().startsWith(BrowserSession.KEY_PREFIX))
                .map(parameter -> BrowserSession.parse(parameter.getKey(), parameter.getValue()));
        List<BrowserSession> newestFirst = Stream.concat(stored, onThisNodeOnly.values().stream())
                .distinct()
                .sorted(Comparator.comparingLong(BrowserSession::endMillis).reversed())
                .toList();
        List<BrowserSession> displaced = new ArrayList<>();
        int inAll = 1;
        int ofUser = 1;
        for (BrowserSession session : newestFirst) {
            boolean isUsers = session.user().equals(added.user());
            if (session.endMillis() <= nowMillis || inAll == MAX_IN_ALL || (isUsers && ofUser == MAX_PER_USER)) {
                displaced.add(session);
            } else {
                inAll++;
                ofUser += isUsers ? 1 : 0;
            }
        }
        return displaced;
    }

    /** The user as they are now, or null if the token is not that of a session that still lasts. */
    @Nullable
    User findUser(Schema<?> schema, String token, long nowMillis) {
        String key = BrowserSession.keyOf(token);
        BrowserSession unshared = onThisNodeOnly.get(key);
        FieldValue stored = schema.parameters().all().get(key);
        BrowserSession session = stored == null ? unshared : BrowserSession.parse(key, stored);
        return session == null ? null : session.findUser(schema.accounts(), token, nowMillis);
    }

    Future<Change.Effect> close(Broker broker, User user, String token) {
        return broker.change(end(BrowserSession.keyOf(token)), user.name());
    }

    private Change end(String key) {
        onThisNodeOnly.remove(key);
        return new Change.DeleteGlobalParameter(key);
    }
}
