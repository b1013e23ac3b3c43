package quarry.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import quarry.net.PemException;
import quarry.net.PemFile;
import quarry.net.TlsFiles;
import quarry.net.TlsReloader;

/** Where the HTTP API is and how to log in to it. An option beats the URL's login, and that beats a variable. */
final class Endpoint {
    private static final int MAX_PORT = 65_535;

    private final Arguments arguments;
    private final Terminal terminal;
    private final URI url;

    Endpoint(Arguments arguments, Terminal terminal) {
        this.arguments = arguments;
        this.terminal = terminal;
        this.url = parse(setting("--url", "QUARRY_URL")
                .orElseGet(() -> "http://127.0.0.1:"
                        + terminal.variable("QUARRY_HTTP_PORT").orElse("15672")));
    }

    /** The URL without a login, and so fit for messages. */
    String address() {
        String authority = url.getRawAuthority();
        return url.getScheme() + "://" + authority.substring(authority.lastIndexOf('@') + 1)
                + url.getRawPath().replaceFirst("(/api)?/*$", "");
    }

    String user() {
        return arguments
                .find("--username")
                .or(() -> loginInUrl(0))
                .or(() -> terminal.variable("QUARRY_USERNAME"))
                .or(() -> terminal.variable("QUARRY_DEFAULT_USER"))
                .orElse("guest");
    }

    String password() {
        return arguments
                .find("--password")
                .or(() -> arguments.find("--password-file").map(Endpoint::readPassword))
                .or(() -> loginInUrl(1))
                .or(() -> terminal.variable("QUARRY_PASSWORD"))
                .or(() -> terminal.variable("QUARRY_PASSWORD_FILE").map(Endpoint::readPassword))
                .or(() -> terminal.variable("QUARRY_DEFAULT_PASS"))
                .orElse("guest");
    }

    static String authorization(String user, String password) {
        if (user.contains(":")) {
            throw Exit.BAD_DATA.because("a user with a colon in its name cannot log in over HTTP");
        }
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    SSLContext tls() {
        Optional<Path> authorities = setting("--cacert", "QUARRY_CACERT").map(Path::of);
        Optional<Path> certificate = arguments.find("--cert").map(Path::of);
        boolean secure = url.getScheme().equals("https");
        if (!secure && (arguments.has("--cacert") || certificate.isPresent())) {
            throw Exit.USAGE.because("a certificate is given, but " + address() + " is not an https URL");
        }
        try {
            if (certificate.isPresent()) {
                Path key = arguments.find("--key").map(Path::of).orElse(certificate.get());
                return new TlsReloader(new TlsFiles(certificate.get(), key, authorities))
                        .keys()
                        .context();
            }
            // Plain HTTP trusts nobody, which spares it the time to load the system's authorities.
            TrustManager[] trusted = secure
                    ? authorities
                            .map(file -> PemFile.read(file).asAuthorities().getTrustManagers())
                            .orElse(null)
                    : new TrustManager[0];
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trusted, null);
            return context;
        } catch (PemException | GeneralSecurityException e) {
            throw Exit.FILE.because(String.valueOf(e.getMessage()));
        }
    }

    private Optional<String> setting(String option, String variable) {
        return arguments.find(option).or(() -> terminal.variable(variable));
    }

    private Optional<String> loginInUrl(int part) {
        return Optional.ofNullable(url.getRawUserInfo())
                .map(login -> login.split(":", 2))
                .filter(parts -> part < parts.length)
                .map(parts -> URLDecoder.decode(parts[part].replace("+", "%2B"), UTF_8));
    }

    private static String readPassword(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return Terminal.firstLine(in);
        } catch (IOException e) {
            throw Failure.toRead(file, e);
        }
    }

    /** A refusal does not quote the text, which may hold a password. */
    private static URI parse(String text) {
        Failure malformed = Exit.USAGE.because("the broker's URL must look like http://HOST:PORT or https://HOST:PORT");
        try {
            var url = new URI(text);
            if (url.getHost() == null
                    || url.getPort() > MAX_PORT
                    || !List.of("http", "https").contains(String.valueOf(url.getScheme()))
                    || url.getRawPath().contains("@")
                    || url.getRawQuery() != null) {
                throw malformed;
            }
            return url;
        } catch (URISyntaxException e) {
            throw malformed;
        }
    }
}
