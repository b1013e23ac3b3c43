package quarry.management;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.Base64;
import java.util.Set;
import quarry.broker.Broker;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.topology.User;

/** HTTP Basic authentication. */
final class BasicLogin {
    private static final String SCHEME = "Basic ";
    private static final Set<HttpMethod> READS = Set.of(HttpMethod.GET, HttpMethod.HEAD);

    private BasicLogin() {}

    static Future<User> authenticate(HttpServerRequest request, Broker broker) {
        if (!READS.contains(request.method()) && isFromAnotherSite(request)) {
            throw new ApiException(403, "forbidden", "a page of another site may not change anything here");
        }
        String[] login = credentials(request).split(":", 2);
        if (login.length < 2) {
            throw refusal();
        }
        return broker.authenticate(
                        new String(login[0].getBytes(ISO_8859_1), UTF_8),
                        login[1].getBytes(ISO_8859_1),
                        NetUtil.createInetAddressFromIpAddressString(
                                request.remoteAddress().hostAddress()))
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

    /**
     * A browser adds a login that it remembers to any page's requests. It also says which site asks, in one of two
     * headers that no page can set. The first is still right behind a proxy, but is not sent over plain HTTP.
     */
    private static boolean isFromAnotherSite(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = request.getHeader("Origin");
        return origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader("Host"));
    }

    /** The same for every cause, so that it tells nobody which users exist. */
    private static ApiException refusal() {
        return new ApiException(401, "not_authorized", "Login failed");
    }
}
