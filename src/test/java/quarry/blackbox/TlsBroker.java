package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.DefaultSaslConfig;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import quarry.net.Authority;
import quarry.net.Authority.Pair;

/** A broker whose TLS files lie as in a Kubernetes secret: behind links into a folder that is swapped as a whole. */
final class TlsBroker implements AutoCloseable {
    static final String PASSWORD = "guest";

    final BrokerProcess process = new BrokerProcess();
    final int amqpsPort = BrokerProcess.freePort();
    final int httpsPort = BrokerProcess.freePort();
    final Authority authority;
    final Pair pair;

    private final Path secret;
    private final String user;

    /** The user is the only one, and an administrator. */
    TlsBroker(Path folder, String user) throws Exception {
        this.secret = Files.createDirectory(folder.resolve("secret"));
        this.user = user;
        authority = Authority.root(folder, "Root");
        pair = authority.intermediate().server(Authority.RSA_KEY);
        mount(pair, authority);
        process.set("QUARRY_TLS_CERT", linkTo("tls.crt"));
        process.set("QUARRY_TLS_KEY", linkTo("tls.key"));
        process.set("QUARRY_TLS_CA", linkTo("ca.crt"));
        process.set("QUARRY_AMQPS_PORT", amqpsPort);
        process.set("QUARRY_HTTPS_PORT", httpsPort);
        process.set("QUARRY_DEFAULT_USER", user);
        process.set("QUARRY_DEFAULT_PASS", PASSWORD);
    }

    private Path linkTo(String name) throws IOException {
        return Files.createSymbolicLink(secret.resolve(name), Path.of("..data", name));
    }

    void mount(Pair server, Authority ofClients) throws IOException {
        Path version = Files.createTempDirectory(secret, "..version");
        Files.copy(server.chain(), version.resolve("tls.crt"));
        Files.copy(server.key(), version.resolve("tls.key"));
        Files.copy(ofClients.file(), version.resolve("ca.crt"));
        Path link = Files.createSymbolicLink(secret.resolve("..data_tmp"), version.getFileName());
        Files.move(link, secret.resolve("..data"), ATOMIC_MOVE);
    }

    /** Returns once every port has the new files. */
    void renew(Pair server, Authority ofClients) throws IOException {
        int before = logged("TLS uses the certificate").size();
        mount(server, ofClients);
        eventually().until(() -> logged("TLS uses the certificate").size() > before);
    }

    /** For a login by password, without TLS. */
    ConnectionFactory plain(int port) {
        var factory = new ConnectionFactory();
        factory.setHost("127.0.0.1");
        factory.setPort(port);
        factory.setUsername(user);
        factory.setPassword(PASSWORD);
        factory.setAutomaticRecoveryEnabled(false);
        return factory;
    }

    ConnectionFactory secure(SSLContext client) {
        ConnectionFactory factory = plain(amqpsPort);
        factory.useSslProtocol(client);
        factory.enableHostnameVerification();
        return factory;
    }

    /** The user's name and password are wrong, so only the certificate can log in. */
    ConnectionFactory external(Pair client) throws Exception {
        ConnectionFactory factory = secure(authority.trustedBy(client));
        factory.setUsername("nobody");
        factory.setPassword("nothing");
        factory.setSaslConfig(DefaultSaslConfig.EXTERNAL);
        return factory;
    }

    static void assertServes(ConnectionFactory factory) throws Exception {
        try (Connection connection = factory.newConnection()) {
            assertThat(connection.createChannel().queueDeclare().getQueue()).startsWith("amq.gen-");
        }
    }

    HttpResponse<String> https(SSLContext client, String path) throws Exception {
        String login = Base64.getEncoder().encodeToString((user + ":" + PASSWORD).getBytes(UTF_8));
        HttpRequest request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + httpsPort + path))
                .header("Authorization", "Basic " + login)
                .timeout(Client.PATIENCE)
                .build();
        return HttpClient.newBuilder().sslContext(client).build().send(request, BodyHandlers.ofString());
    }

    JsonNode json(SSLContext client, String path) throws Exception {
        HttpResponse<String> response = https(client, path);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return new ObjectMapper().readTree(response.body());
    }

    List<String> logged(String... parts) throws IOException {
        return process.log().stream()
                .filter(line -> Stream.of(parts).allMatch(line::contains))
                .toList();
    }

    void awaitLogged(String... parts) {
        eventually()
                .untilAsserted(() -> assertThat(logged(parts))
                        .as("lines with %s in %s", List.of(parts), process.log())
                        .isNotEmpty());
    }

    @Override
    public void close() throws IOException {
        process.close();
    }
}
