package quarry.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;

/** Requests to the broker. Whatever goes wrong with one becomes a {@link Failure}. */
public final class Api implements AutoCloseable {
    public static final String JSON = "application/json";

    private static final int COPY_BYTES = 64 * 1024;

    private final String address;
    private final String user;
    private final String authorization;
    private final Duration timeout;
    private final ThreadGroup clientThreads = new ThreadGroup("ctl-http");
    private final HttpClient client;

    Api(Endpoint endpoint, Duration timeout) {
        this(endpoint.address(), endpoint.user(), endpoint.password(), endpoint.tls(), timeout);
    }

    /** The address is a URL without {@code /api}. */
    public Api(String address, String user, String password, SSLContext tls, Duration timeout) {
        this.address = address;
        this.user = user;
        this.authorization = Endpoint.authorization(user, password);
        this.timeout = timeout;
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).sslContext(tls);
        this.client = CompletableFuture.supplyAsync(builder::build, build -> new Thread(clientThreads, build).start())
                .join();
    }

    /**
     * An exiting JVM waits 300 ms for the client's selector thread, and before Java 21 a client cannot be closed. But that
     * thread joins the group of the one that built the client, and ends when it is interrupted.
     */
    @Override
    public void close() {
        clientThreads.interrupt();
    }

    String address() {
        return address;
    }

    public JsonNode get(Route route) {
        return send(route, request(route)).json();
    }

    public Optional<JsonNode> find(Route route) {
        return send(route, request(route)).jsonIfFound();
    }

    public void put(Route route, JsonNode body) {
        send(route, "PUT", JSON, BodyPublishers.ofString(Json.write(body))).json();
    }

    public JsonNode post(Route route, JsonNode body) {
        return send(route, "POST", JSON, BodyPublishers.ofString(Json.write(body)))
                .json();
    }

    public void delete(Route route) {
        send(route, request(route).DELETE()).json();
    }

    public void deleteIfPresent(Route route) {
        send(route, request(route).DELETE()).jsonIfFound();
    }

    /** The timeout is for the answer's start, since a backup takes as long as it is large. */
    void download(Route route, String mediaType, OutputStream target) throws IOException {
        HttpResponse<InputStream> response =
                exchange(request(route).setHeader("Accept", mediaType), BodyHandlers.ofInputStream());
        try (InputStream body = response.body()) {
            if (response.statusCode() != 200) {
                throw new Answer(route, response.statusCode(), new String(body.readAllBytes(), UTF_8)).refusal();
            }
            byte[] buffer = new byte[COPY_BYTES];
            for (int length; (length = read(body, buffer)) >= 0; ) {
                target.write(buffer, 0, length);
            }
        }
    }

    public HttpRequest.Builder request(Route route) {
        return HttpRequest.newBuilder(URI.create(address + "/api" + route.path()))
                .header("Authorization", authorization)
                .header("Accept", JSON);
    }

    public Answer send(Route route, HttpRequest.Builder request) {
        HttpResponse<String> response = exchange(request, BodyHandlers.ofString(UTF_8));
        return new Answer(route, response.statusCode(), response.body());
    }

    public Answer send(Route route, String method, String mediaType, BodyPublisher body) {
        return send(route, request(route).header("Content-Type", mediaType).method(method, body));
    }

    private <T> HttpResponse<T> exchange(HttpRequest.Builder request, BodyHandler<T> handler) {
        try {
            return client.sendAsync(request.build(), handler).get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw Exit.TIMEOUT.because("no answer from %s within %d s".formatted(address, timeout.toSeconds()));
        } catch (ExecutionException e) {
            throw Exit.UNAVAILABLE.because("cannot reach the broker at " + address + ": " + describe(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Exit.TIMEOUT.because("interrupted while waiting for " + address);
        }
    }

    private int read(InputStream body, byte[] buffer) {
        try {
            return body.read(buffer);
        } catch (IOException e) {
            throw Exit.UNAVAILABLE.because("the answer from " + address + " broke off: " + describe(e));
        }
    }

    /** The HTTP client gives its commonest failures no message. */
    private static String describe(Throwable failure) {
        if (failure.getCause() != null) {
            return describe(failure.getCause());
        }
        if (failure instanceof UnresolvedAddressException) {
            return "unknown host";
        }
        return failure instanceof ClosedChannelException ? "connection refused" : String.valueOf(failure.getMessage());
    }

    /** A response of any status. */
    public final class Answer {
        private final Route route;
        private final int status;
        private final String text;
        private final JsonNode body;

        private Answer(Route route, int status, String text) {
            this.route = route;
            this.status = status;
            this.text = text;
            this.body = Json.parse(text).orElse(MissingNode.getInstance());
        }

        public int status() {
            return status;
        }

        public String reason() {
            return body.path("reason").asText("HTTP status " + status).strip().replaceAll("\\s*\\R\\s*", " ");
        }

        /** Also that of a refusal. */
        public JsonNode body() {
            return body;
        }

        /** The body of a success; anything else is thrown. */
        public JsonNode json() {
            if (status / 100 != 2) {
                throw refusal();
            }
            if (body.isMissingNode() && !text.isEmpty()) {
                throw notTheApi();
            }
            return body;
        }

        Optional<JsonNode> jsonIfFound() {
            return status == 404 && body.isObject() ? Optional.empty() : Optional.of(json());
        }

        private Failure refusal() {
            return switch (status) {
                case 401, 403 -> Exit.NOT_ALLOWED.because("the broker refused user '%s': %s".formatted(user, reason()));
                case 404 -> notFound();
                case 502, 503, 504 -> Exit.UNAVAILABLE.because(reason());
                default -> (status / 100 == 4 ? Exit.BAD_DATA : Exit.SOFTWARE).because(reason());
            };
        }

        /** For what its path names, the API gives no better reason than "Not Found". */
        private Failure notFound() {
            if (!body.isObject() || route.subject().isEmpty()) {
                return notTheApi();
            }
            return Exit.BAD_DATA.because(reason().equals("Not Found") ? "there is no " + route.subject() : reason());
        }

        private Failure notTheApi() {
            return Exit.UNAVAILABLE.because(
                    "%s does not serve /api%s (HTTP status %d)".formatted(address, route.path(), status));
        }
    }
}
