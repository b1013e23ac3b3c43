package quarry.broker;

import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.Message;
import quarry.plugin.PublishInterceptor;
import quarry.plugin.host.Plugin;

/** Passes one session's publishes through the plugins that intercept them. */
record Interception(List<Plugin<PublishInterceptor>> plugins, PublishInterceptor.Source source) {
    /** Null if there are none. */
    static @Nullable Interception of(Session session) {
        var plugins = session.shard.node.plugins.interceptors();
        var who = session.identity;
        return plugins.isEmpty()
                ? null
                : new Interception(plugins, new PublishInterceptor.Source(who.vhost(), who.user(), who.name()));
    }

    /** Throws a {@code BrokerException} if one of them refuses the message or fails. */
    Message apply(Message sent) {
        Message message = sent;
        for (Plugin<PublishInterceptor> plugin : plugins) {
            Message given = message;
            message = plugin.call("pass a message", interceptor -> checked(interceptor.intercept(given, source), sent));
        }
        return message;
    }

    /** A message that a plugin has built anew must keep the limits, and age like the one that it stands for. */
    private static Message checked(Message result, Message sent) {
        if (result.bodySize() > Message.MAX_BODY_BYTES) {
            throw new IllegalArgumentException("it returned a body of " + result.bodySize() + " bytes");
        }
        return result.receivedAtMillis() == sent.receivedAtMillis()
                ? result
                : result.receivedAt(sent.receivedAtMillis());
    }
}
