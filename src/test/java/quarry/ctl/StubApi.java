package quarry.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on loopback for the answers that a single healthy broker does not give. It notes what it is asked. */
final class StubApi implements AutoCloseable {
    final List<String> requests = new CopyOnWriteArrayList<>();
    final List<String> logins = new CopyOnWriteArrayList<>();

    private final Map<String, HttpHandler> routes = new ConcurrentHashMap<>();
    private final HttpServer server;

    StubApi() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::handle);
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    String url() {
        return "http://127.0.0.1:" + port();
    }

    /** Gives the bodies in turn, and the last one from then on. Single quotes stand for double ones. */
    void answer(String route, int status, String... bodies) {
        List<String> left = new CopyOnWriteArrayList<>(bodies);
        on(route, exchange -> {
            String body = left.size() > 1 ? left.remove(0) : left.get(0);
            send(exchange, status, body.replace('\'', '"'));
        });
    }

    /** @param route such as {@code GET /api/overview} */
    void on(String route, HttpHandler handler) {
        routes.put(route, handler);
    }

    private void handle(HttpExchange exchange) throws IOException {
        String route =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
        requests.add((route + " " + new String(exchange.getRequestBody().readAllBytes(), UTF_8))
                .replace('"', '\'')
                .strip());
        String login = exchange.getRequestHeaders().getFirst("Authorization").substring("Basic ".length());
        logins.add(new String(Base64.getDecoder().decode(login), UTF_8));
        routes.getOrDefault(route, other -> send(other, 404, "<html>Not here</html>"))
                .handle(exchange);
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        byte[] bytes = body.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
        exchange.getResponseBody().write(bytes);
        exchange.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
