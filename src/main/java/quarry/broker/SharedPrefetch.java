package quarry.broker;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A prefetch limit for all consumers of a channel together. Their queues run elsewhere, so the channel keeps the count:
 * a queue asks for slots when it has something to deliver, and returns those that it cannot use.
 */
final class SharedPrefetch {
    private final Map<Subscription, Integer> requests = new LinkedHashMap<>(0);
    private int limit;

    /** Deliveries that are unacknowledged, and slots that queues hold. */
    private int used;

    int limit() {
        return limit;
    }

    boolean isLimited() {
        return limit > 0;
    }

    void setLimit(int newLimit) {
        limit = newLimit;
        if (!isLimited()) {
            requests.clear();
        }
    }

    void use(int change) {
        used += change;
    }

    void request(Subscription subscription, int wanted) {
        if (isLimited()) {
            requests.put(subscription, wanted);
        }
    }

    void withdraw(Subscription subscription) {
        requests.remove(subscription);
    }

    /** Shares the free slots out, first come, first served. */
    void grant() {
        while (used < limit && !requests.isEmpty()) {
            Map.Entry<Subscription, Integer> request =
                    requests.entrySet().iterator().next();
            int slots = Math.min(request.getValue(), Math.max(1, (limit - used) / requests.size()));
            Subscription subscription = request.getKey();
            requests.remove(subscription);
            used += slots;
            subscription.grant(slots);
        }
    }
}
