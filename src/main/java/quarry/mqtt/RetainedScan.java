package quarry.mqtt;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.topology.RetainedMessages;

/** Walks the retained messages for a new subscription. Each is read only when it can be sent, so none is out of date. */
final class RetainedScan {
    final Subscription subscription;

    private final RetainedMessages retained;
    private final Audience audience;
    private final ShortString prefix;
    private final boolean hasWildcard;
    private @Nullable ShortString last;

    RetainedScan(String clientId, Subscription subscription, RetainedMessages retained) {
        this.subscription = subscription;
        this.retained = retained;
        this.audience = new Audience(clientId, subscription.qos(), List.of(subscription));
        String pattern = subscription.pattern().toString();
        // Without the last dot, since "a.#" also matches "a".
        this.prefix = ShortString.of(pattern.replaceFirst("(?s)(^|\\.)[*#](\\..*)?$", ""));
        this.hasWildcard = !prefix.equals(subscription.pattern());
    }

    /** The next that may match, or null at the end. */
    @Nullable
    Message advance() {
        if (last != null && !hasWildcard) {
            return null;
        }
        Message next = last == null ? retained.from(prefix) : retained.after(last);
        if (next == null) {
            return null;
        }
        last = next.routingKey().copy();
        return last.length() >= prefix.length()
                        && last.slice(0, prefix.length()).equals(prefix)
                ? next
                : null;
    }

    Audience.@Nullable Copy copyOf(Message message, long nowMillis) {
        if (RetainedMessages.hasExpired(message, nowMillis)
                || audience.matching(message).isEmpty()) {
            return null;
        }
        Audience.Copy copy = audience.copyOf(message);
        return copy == null ? null : new Audience.Copy(message, copy.topic(), copy.qos(), true, copy.subscriptionIds());
    }
}
