package quarry.perf.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;

/** Where a broker listens, and how to log in. */
public record Endpoint(String host, int port, String user, String password, String vhost) {
    private static final int DEFAULT_PORT = 5672;
    private static final int MAX_PORT = 65_535;

    /** Reads an AMQP URI. A refusal does not repeat it, because it holds a password. */
    public static Endpoint parse(String text) {
        URI uri;
        try {
            uri = new URI(text);
        } catch (URISyntaxException e) {
            throw malformed();
        }
        if ("amqps".equals(uri.getScheme())) {
            throw new IllegalArgumentException("--uri: amqps is not supported");
        }
        if (!"amqp".equals(uri.getScheme()) || uri.getHost() == null || uri.getPort() > MAX_PORT) {
            throw malformed();
        }
        String[] login = requireNonNullElse(uri.getRawUserInfo(), "guest:guest").split(":", 2);
        return new Endpoint(
                uri.getHost(),
                uri.getPort() < 0 ? DEFAULT_PORT : uri.getPort(),
                decode(login[0]),
                login.length > 1 ? decode(login[1]) : "",
                uri.getPath().length() > 1 ? uri.getPath().substring(1) : "/");
    }

    private static String decode(String part) {
        return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("--uri must look like amqp://user:password@host:port/vhost");
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
