package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.rabbitmq.client.Connection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A user of the HTTP API. A path is what follows {@code /api/}, and {@link #path} escapes names for one. A body is bytes
 * or a string, which are sent as they are, or a map or a tree, which become JSON.
 */
final class Http {
    /** Of every user that {@link #user} creates. */
    static final String PASSWORD = "correct horse";

    private static final JsonMapper STRICT = new JsonMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());
    private static final JsonMapper RELAXED = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();
    static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Answer(int status, HttpHeaders headers, String text) {
        JsonNode json() {
            return parse(STRICT, text);
        }

        String reason() {
            return json().path("reason").asText();
        }
    }

    private final URI server;
    private final String name;
    private final String password;
    private final List<String> created = new CopyOnWriteArrayList<>();

    /** Without a name, it sends no login. */
    Http(URI server, String name, String password) {
        this.server = server;
        this.name = name;
        this.password = password;
    }

    /** Reads JSON that is pleasant to write in Java, such as {@code {tags: 'management'}}. */
    @SuppressWarnings("AnnotateFormatMethod") // Callers also pass texts that they have built.
    static JsonNode json(String relaxed, Object... arguments) {
        return parse(RELAXED, relaxed.formatted(arguments));
    }

    static String path(String... segments) {
        return Stream.of(segments)
                .map(segment -> URLEncoder.encode(segment, UTF_8).replace("+", "%20"))
                .collect(Collectors.joining("/"));
    }

    URI server() {
        return server;
    }

    String name() {
        return name;
    }

    Http as(String otherName, String otherPassword) {
        return new Http(server, otherName, otherPassword);
    }

    Http anonymous() {
        return as(null, null);
    }

    /** Creates a vhost, whose name needs no escaping. */
    String vhost() {
        String vhost = "vhost-" + UUID.randomUUID();
        created.add(path("vhosts", vhost));
        put(path("vhosts", vhost), "{}");
        return vhost;
    }

    /** Creates a user who may do everything in the given vhosts. */
    Http user(String tags, String... vhosts) {
        String user = "user-" + UUID.randomUUID();
        created.add(path("users", user));
        put(path("users", user), json("{password: '%s', tags: '%s'}", PASSWORD, tags));
        for (String vhost : vhosts) {
            put(path("permissions", vhost, user), json("{configure: '.*', write: '.*', read: '.*'}"));
        }
        return as(user, PASSWORD);
    }

    /** The port of a protocol, by its name among the listeners. */
    int portOf(String protocol) {
        return get("overview")
                .path("listeners")
                .valueStream()
                .filter(listener -> listener.path("protocol").asText().equals(protocol))
                .findFirst()
                .orElseThrow()
                .path("port")
                .asInt();
    }

    /** An AMQP connection with this login. */
    Connection connect(Client client, String vhost) throws Exception {
        return client.connect(settings -> {
            settings.setUsername(name);
            settings.setPassword(password);
            settings.setVirtualHost(vhost);
        });
    }

    // These four fail the test unless the request succeeds.

    JsonNode get(String path) {
        return succeed("GET", path, null);
    }

    JsonNode put(String path, Object body) {
        return succeed("PUT", path, body);
    }

    JsonNode post(String path, Object body) {
        return succeed("POST", path, body);
    }

    JsonNode delete(String path) {
        return succeed("DELETE", path, null);
    }

    private JsonNode succeed(String method, String path, Object body) {
        Answer answer = send(method, path, body);
        assertThat(answer.status).as("%s %s: %s", method, path, answer.text).isBetween(200, 299);
        return answer.json();
    }

    int status(String method, String path) {
        return send(method, path, null).status;
    }

    /** {@code headers} are names and values in turn. */
    Answer send(String method, String path, Object body, String... headers) {
        HttpResponse<String> response = exchange(request(method, path, body, headers), BodyHandlers.ofString());
        return new Answer(response.statusCode(), response.headers(), response.body());
    }

    HttpRequest.Builder request(String method, String path, Object body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server + "/api/" + path))
                .timeout(Client.PATIENCE)
                .method(method, body == null ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(bytes(body)));
        if (name != null) {
            request.header("Authorization", authorization());
        }
        if (body != null) {
            request.header("Content-Type", "application/json");
        }
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return request;
    }

    String authorization() {
        return "Basic " + Base64.getEncoder().encodeToString((name + ":" + password).getBytes(UTF_8));
    }

    static <T> HttpResponse<T> exchange(HttpRequest.Builder request, HttpResponse.BodyHandler<T> reader) {
        try {
            return CLIENT.send(request.build(), reader);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    void deleteWhatItCreated() {
        created.forEach(path -> status("DELETE", path));
    }

    private static byte[] bytes(Object body) {
        if (body instanceof byte[] bytes) {
            return bytes;
        }
        return (body instanceof String text ? text : STRICT.valueToTree(body).toString()).getBytes(UTF_8);
    }

    private static JsonNode parse(JsonMapper mapper, String text) {
        try {
            return mapper.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
