package quarry.management;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/** Serves the web console to anybody. A file is read for each request, so a console that nobody uses costs nothing. */
public final class ConsoleFiles {
    /** A dot never follows a slash or another dot, so no path leaves the console's folder. */
    private static final Pattern PATH = Pattern.compile("/console(/[\\w-]+){1,3}(\\.[a-z]+){0,2}\\.(js|css|svg)");

    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml");

    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'";

    void addRoute(@Observes Router router) {
        router.route().method(HttpMethod.GET).method(HttpMethod.HEAD).handler(ConsoleFiles::serve);
    }

    private static void serve(RoutingContext routing) {
        String path = String.valueOf(routing.request().path());
        if (!path.equals("/") && !PATH.matcher(path).matches()) {
            routing.next();
            return;
        }
        String file = path.equals("/") ? "/console/index.html" : path;
        routing.vertx()
                .executeBlocking(() -> read(file), false)
                .onComplete(
                        found -> found.ifPresentOrElse(bytes -> send(routing, file, bytes), routing::next),
                        routing::fail);
    }

    private static Optional<byte[]> read(String file) throws IOException {
        try (InputStream content = ConsoleFiles.class.getResourceAsStream("/quarry" + file)) {
            return content == null ? Optional.empty() : Optional.of(content.readAllBytes());
        }
    }

    /** The browser asks each time whether its copy is current, so an upgrade never leaves it with a mix of versions. */
    private static void send(RoutingContext routing, String file, byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        String version = '"' + Long.toHexString(checksum.getValue()) + '"';
        HttpServerResponse response = routing.response()
                .putHeader("Content-Type", TYPES.get(file.substring(file.lastIndexOf('.') + 1)))
                .putHeader("Cache-Control", "no-cache")
                .putHeader("ETag", version)
                .putHeader("Content-Security-Policy", POLICY)
                .putHeader("Referrer-Policy", "same-origin")
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("X-Frame-Options", "DENY");
        if (version.equals(routing.request().getHeader("If-None-Match"))) {
            response.setStatusCode(304).end();
        } else {
            response.end(Buffer.buffer(bytes));
        }
    }
}
