package quarry.net;

/** An open port. The protocol is named as in RabbitMQ's HTTP API: {@code amqp}, {@code amqp/ssl}, {@code https}. */
public record Listener(String protocol, String host, int port) {
    public boolean isSecure() {
        return protocol.startsWith("https") || protocol.endsWith("/ssl");
    }
}
