package quarry.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A certificate authority that {@code openssl} runs, so that the files are those that users have. */
public final class Authority {
    public static final String EC_KEY = "ecparam -name prime256v1 -genkey";
    public static final String RSA_KEY = "genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:2048";

    private static final String IS_AUTHORITY = "basicConstraints=critical,CA:true";
    private static final String PASSWORD = "password";
    private static final AtomicInteger SERIALS = new AtomicInteger();

    /** The chain's file holds the certificate and its issuers, without the root. */
    public record Pair(Path chain, Path key) {
        public X509Certificate certificate() throws Exception {
            try (InputStream in = Files.newInputStream(chain)) {
                return (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(in);
            }
        }
    }

    private final Path folder;
    private final Pair own;
    private final String issuers;

    private Authority(Path folder, Pair own, String issuers) {
        this.folder = folder;
        this.own = own;
        this.issuers = issuers;
    }

    public static Authority root(Path folder, String name) throws Exception {
        Pair own = new Authority(folder, null, "").issue(EC_KEY, "/CN=" + name, IS_AUTHORITY);
        return new Authority(folder, own, "");
    }

    public Authority intermediate() throws Exception {
        Pair pair = issue(EC_KEY, "/CN=Intermediate", IS_AUTHORITY);
        return new Authority(folder, pair, Files.readString(pair.chain()));
    }

    public Path file() {
        return own.chain();
    }

    public Pair server(String keyCommand) throws Exception {
        return issue(keyCommand, "/CN=broker", "subjectAltName=IP:127.0.0.1");
    }

    public Pair client(String subject, String... extensions) throws Exception {
        return issue(EC_KEY, subject, "extendedKeyUsage=clientAuth\n" + String.join("\n", extensions));
    }

    private Pair issue(String keyCommand, String subject, String extensions) throws Exception {
        int serial = SERIALS.incrementAndGet();
        Path key = write(openssl(keyCommand));
        // The subject is in no argument that the JVM would have to encode for a locale.
        Path request = write(run(
                List.of("sh", "-c", "openssl req -new -utf8 -multivalue-rdn -key \"$0\" -subj \"$(cat \"$1\")\""),
                key,
                write(subject)));
        List<Object> signing = new ArrayList<>(List.of("-in", request, "-extfile", write(extensions)));
        signing.addAll(own == null ? List.of("-signkey", key) : List.of("-CA", own.chain(), "-CAkey", own.key()));
        return new Pair(write(openssl("x509 -req -days 30 -set_serial " + serial, signing.toArray()) + issuers), key);
    }

    /** For a client that trusts this authority and has no certificate. */
    public SSLContext trusted() throws Exception {
        return contextOf(null);
    }

    /** For a client that trusts this authority and has a certificate, from whichever authority. */
    public SSLContext trustedBy(Pair client) throws Exception {
        Path bundle = write("");
        openssl(
                "pkcs12 -export -passout pass:" + PASSWORD,
                "-in",
                client.chain(),
                "-inkey",
                client.key(),
                "-out",
                bundle);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(KeyStore.getInstance(bundle.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
        return contextOf(keys.getKeyManagers());
    }

    private SSLContext contextOf(KeyManager[] keys) throws Exception {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        trusted.setCertificateEntry("authority", own.certificate());
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys, trust.getTrustManagers(), null);
        return context;
    }

    public Path write(String text) throws Exception {
        return Files.writeString(Files.createTempFile(folder, "", ".pem"), text);
    }

    /** Returns the standard output. */
    public String openssl(String words, Object... arguments) throws Exception {
        return run(List.of(("openssl " + words).split(" ")), arguments);
    }

    private String run(List<String> start, Object... arguments) throws Exception {
        List<String> command = new ArrayList<>(start);
        List.of(arguments).forEach(argument -> command.add(argument.toString()));
        Path errors = folder.resolve("errors");
        Process process =
                new ProcessBuilder(command).redirectError(errors.toFile()).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor())
                .as("%s: %s", command, Files.readString(errors))
                .isZero();
        return output;
    }
}
