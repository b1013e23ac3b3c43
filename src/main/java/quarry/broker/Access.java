package quarry.broker;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.topology.Accounts;
import quarry.topology.Destination;
import quarry.topology.Directory;
import quarry.topology.Exchange;
import quarry.topology.NamePattern;
import quarry.topology.Permission;
import quarry.topology.Permission.Right;
import quarry.topology.User;

/** What one session's user may do in its vhost. Each check throws RabbitMQ's refusal. */
final class Access {
    /** A publisher that uses more exchanges than this has some of them matched again. */
    private static final int MAX_REMEMBERED_EXCHANGES = 256;

    private record Keys(NamePattern write, NamePattern read) {}

    private final User user;
    private final Permission permission;
    private final Map<String, Keys> keysByExchange = new HashMap<>(0);
    private final Set<ShortString> writableExchanges = new HashSet<>(0);

    /** Throws if the user is gone, or is not let into the vhost. */
    Access(Accounts accounts, String vhost, User loggedIn, @Nullable String clientId) {
        String userName = loggedIn.name();
        User found = accounts.refresh(loggedIn);
        Permission granted = accounts.permissionOf(loggedIn, vhost);
        if (found == null || granted == null) {
            throw new BrokerException(ReplyCode.NOT_ALLOWED, refusalOf(vhost, userName));
        }
        this.user = found;
        this.permission = granted;
        accounts.topicPermissions(vhost, userName)
                .forEach((exchange, topic) -> keysByExchange.put(
                        exchange, new Keys(topic.keys(Right.WRITE, clientId), topic.keys(Right.READ, clientId))));
    }

    User user() {
        return user;
    }

    static String refusalOf(String vhost, String user) {
        return "access to vhost '%s' refused for user '%s'".formatted(vhost, user);
    }

    void checkQueue(Right right, String name) {
        check(right, "queue", name);
    }

    void checkExchange(Right right, String name) {
        check(right, "exchange", name.isEmpty() ? "amq.default" : name);
    }

    private void check(Right right, String kind, String name) {
        if (!permission.allows(right, name)) {
            throw refusal(right, Destination.describe(kind, name, permission.vhost()));
        }
    }

    void checkPublishing(ShortString exchange) {
        if (!writableExchanges.contains(exchange)) {
            checkExchange(Right.WRITE, exchange.toString());
            if (writableExchanges.size() == MAX_REMEMBERED_EXCHANGES) {
                writableExchanges.clear();
            }
            writableExchanges.add(exchange.copy());
        }
    }

    void checkPublishing(Message message, Directory<?> vhost) {
        checkPublishing(message.exchange());
        checkKey(Right.WRITE, vhost.exchange(message.exchange()), message.routingKey());
    }

    /** A key to publish with, or to bind with. */
    void checkKey(Right right, Exchange<?> exchange, ShortString key) {
        Keys keys = keysByExchange.isEmpty() || !exchange.routesByTopic() ? null : keysByExchange.get(exchange.name());
        if (keys != null && !(right == Right.WRITE ? keys.write : keys.read).matches(key.toString())) {
            throw refusal(right, "topic '" + key + "' in " + exchange);
        }
    }

    /** Events tell of every vhost and user, which is more than a permission in one vhost should show. */
    void checkMayWatch(Exchange<?> exchange) {
        if (exchange.name().equals(Exchange.EVENTS) && !user.has(User.Role.MONITORING)) {
            throw refusal(Right.READ, exchange + ", which needs the tag 'monitoring',");
        }
    }

    /** What it takes to bind to everything in the firehose's exchange. */
    void checkMayTrace(Exchange<?> firehose) {
        checkExchange(Right.READ, firehose.name());
        checkKey(Right.READ, firehose, ShortString.of("#"));
    }

    void checkUserId(ShortString claimed) {
        if (!claimed.toString().equals(user.name()) && !user.mayImpersonate()) {
            throw BrokerException.preconditionFailed(
                    "user_id property set to '%s' but authenticated user was '%s'".formatted(claimed, user.name()));
        }
    }

    private BrokerException refusal(Right right, String subject) {
        return new BrokerException(
                ReplyCode.ACCESS_REFUSED,
                "%s access to %s refused for user '%s'".formatted(right, subject, user.name()));
    }
}
