package quarry.perf.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import quarry.net.PemException;
import quarry.net.PemFile;

/** Where a broker listens, how to log in, and whom to trust if that is over TLS. */
public record Endpoint(
        String host,
        int port,
        String user,
        String password,
        String vhost,
        @Nullable SSLContext tls) {
    private static final int DEFAULT_PORT = 5672;
    private static final int DEFAULT_TLS_PORT = 5671;
    private static final int MAX_PORT = 65_535;

    /** Reads an AMQP URI. A refusal does not repeat it, because it holds a password. */
    public static Endpoint parse(String text, @Nullable Path authorities) {
        URI uri;
        try {
            uri = new URI(text);
        } catch (URISyntaxException e) {
            throw malformed();
        }
        boolean secure = "amqps".equals(uri.getScheme());
        if (!(secure || "amqp".equals(uri.getScheme())) || uri.getHost() == null || uri.getPort() > MAX_PORT) {
            throw malformed();
        }
        if (authorities != null && !secure) {
            throw new IllegalArgumentException("--ca needs an amqps:// URI");
        }
        int defaultPort = secure ? DEFAULT_TLS_PORT : DEFAULT_PORT;
        String[] login = requireNonNullElse(uri.getRawUserInfo(), "guest:guest").split(":", 2);
        return new Endpoint(
                uri.getHost(),
                uri.getPort() < 0 ? defaultPort : uri.getPort(),
                decode(login[0]),
                login.length > 1 ? decode(login[1]) : "",
                uri.getPath().length() > 1 ? uri.getPath().substring(1) : "/",
                secure ? trusting(authorities) : null);
    }

    Endpoint withPort(int other) {
        return new Endpoint(host, other, user, password, vhost, tls);
    }

    Endpoint withVhost(String other) {
        return new Endpoint(host, port, user, password, other, tls);
    }

    /** Without a file, the JDK's authorities. */
    private static SSLContext trusting(@Nullable Path authorities) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    null,
                    authorities == null
                            ? null
                            : PemFile.read(authorities).asAuthorities().getTrustManagers(),
                    null);
            return context;
        } catch (PemException | GeneralSecurityException e) {
            throw new IllegalArgumentException("--ca: " + e.getMessage(), e);
        }
    }

    private static String decode(String part) {
        return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("--uri must look like amqp://user:password@host:port/vhost, or amqps://");
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
