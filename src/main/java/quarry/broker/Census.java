package quarry.broker;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.topology.Limit;
import quarry.topology.Limits;

/** Counts what vhosts and users have limits on. For any thread. */
public final class Census {
    private final Node node;
    private final Map<Limits.Setting, Long> here = new HashMap<>();

    Census(Node node) {
        this.node = node;
    }

    /** Counts one more, or throws what {@code refusal} makes of the limit. */
    synchronized void enter(Limit limit, String subject, Function<Long, String> refusal) {
        Limits.Setting setting = new Limits.Setting(limit, subject);
        long allowed = node.schema().limits().get(limit, subject);
        if (allowed != Limit.NONE
                && here.getOrDefault(setting, 0L) + node.arrangement.countElsewhere(setting) >= allowed) {
            throw new BrokerException(ReplyCode.NOT_ALLOWED, refusal.apply(allowed));
        }
        here.merge(setting, 1L, Long::sum);
    }

    /** This node's counts of what has a limit. */
    public synchronized Map<Limits.Setting, Long> limited() {
        return node.schema().limits().all().keySet().stream()
                .filter(here::containsKey)
                .collect(Collectors.toMap(setting -> setting, setting -> here.getOrDefault(setting, 0L)));
    }

    synchronized void leave(Limit limit, String subject) {
        here.computeIfPresent(new Limits.Setting(limit, subject), (setting, count) -> count == 1 ? null : count - 1);
    }

    synchronized void admitConnection(String vhost, String user) {
        enter(
                Limit.VHOST_CONNECTIONS,
                vhost,
                limit -> Access.refusalOf(vhost, user) + ": connection limit (" + limit + ") is reached");
        try {
            enter(
                    Limit.USER_CONNECTIONS,
                    user,
                    limit -> "connection refused for user '%s': user connection limit (%d) is reached"
                            .formatted(user, limit));
        } catch (BrokerException refusal) {
            leave(Limit.VHOST_CONNECTIONS, vhost);
            throw refusal;
        }
    }

    void releaseConnection(String vhost, String user) {
        leave(Limit.VHOST_CONNECTIONS, vhost);
        leave(Limit.USER_CONNECTIONS, user);
    }

    void admitChannel(String user) {
        enter(
                Limit.USER_CHANNELS,
                user,
                limit -> "number of channels opened for user '%s' has reached the maximum allowed user limit of (%d)"
                        .formatted(user, limit));
    }

    void releaseChannel(String user) {
        leave(Limit.USER_CHANNELS, user);
    }
}
