package quarry.broker.report;

/** One client's connection. */
public record ConnectionReport(
        Identity identity, ClientInfo client, long connectedAtMillis, State state, int channels, Traffic traffic) {
    /** Which connection it is, and whose. The session is what {@code DeclaredQueue.owner()} names. */
    public record Identity(
            String name, ClientInfo.Address peer, String node, String vhost, String user, long session) {}

    public record Traffic(long bytesReceived, long bytesSent) {
        public static final Traffic NONE = new Traffic(0, 0);
    }

    public enum State {
        RUNNING,
        /** It publishes faster than its queues take the messages. */
        FLOW,
        /** An alarm will stop it at its next publish. */
        BLOCKING,
        BLOCKED
    }
}
