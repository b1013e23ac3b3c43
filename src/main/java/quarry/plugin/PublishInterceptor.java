package quarry.plugin;

import quarry.message.Message;

/** Sees each message that a client publishes, by any protocol. It is called on event loops, so it must not block. */
public interface PublishInterceptor {
    /** Who publishes. The connection has the name under which the HTTP API lists it. */
    record Source(String vhost, String user, String connection) {}

    /**
     * Returns the message or a changed copy, which is then checked against the user's permissions and routed as if the
     * client had sent it. To refuse the message, throw a {@code BrokerException}.
     */
    Message intercept(Message message, Source source);
}
