package quarry.management;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import java.net.InetAddress;
import java.util.Base64;
import quarry.broker.Broker;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.topology.User;

/** HTTP Basic authentication. */
final class BasicLogin {
    private static final String SCHEME = "Basic ";

    private BasicLogin() {}

    static Future<User> authenticate(HttpServerRequest request, Broker broker, InetAddress peer) {
        String[] login = credentials(request).split(":", 2);
        if (login.length < 2) {
            throw refusal();
        }
        return broker.authenticate(
                        new String(login[0].getBytes(ISO_8859_1), UTF_8), login[1].getBytes(ISO_8859_1), peer)
                .recover(failure -> Future.failedFuture(
                        failure instanceof BrokerException refused && refused.code() == ReplyCode.ACCESS_REFUSED
                                ? refusal()
                                : failure));
    }

    /** One character for each byte. */
    private static String credentials(HttpServerRequest request) {
        String header = request.getHeader("Authorization");
        if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw refusal();
        }
        try {
            return new String(
                    Base64.getDecoder().decode(header.substring(SCHEME.length()).strip()), ISO_8859_1);
        } catch (IllegalArgumentException notBase64) {
            throw refusal();
        }
    }

    /** The same for every cause, so that it tells nobody which users exist. */
    private static ApiException refusal() {
        return new ApiException(401, "not_authorized", "Login failed");
    }
}
