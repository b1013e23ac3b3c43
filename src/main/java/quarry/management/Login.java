package quarry.management;

import io.netty.util.NetUtil;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.util.Set;
import quarry.broker.Broker;
import quarry.topology.User;

/** Finds out who sends a request: by a password, or by a browser's session. */
@Singleton
final class Login {
    private static final Set<HttpMethod> READS = Set.of(HttpMethod.GET, HttpMethod.HEAD);

    private final BrowserSessions sessions;

    Login(BrowserSessions sessions) {
        this.sessions = sessions;
    }

    Future<User> authenticate(HttpServerRequest request, Broker broker) {
        if (!READS.contains(request.method()) && isFromAnotherSite(request)) {
            throw new ApiException(403, "forbidden", "a page of another site may not change anything here");
        }
        InetAddress peer = NetUtil.createInetAddressFromIpAddressString(
                request.remoteAddress().hostAddress());
        return SessionCookie.isUsedBy(request)
                ? resume(request, broker, peer)
                : BasicLogin.authenticate(request, broker, peer);
    }

    /** The broker has the last word, since it keeps {@code guest} to this machine. */
    private Future<User> resume(HttpServerRequest request, Broker broker, InetAddress peer) {
        User user = sessions.findUser(broker.schema(), SessionCookie.token(request), System.currentTimeMillis());
        if (user == null || !user.has(User.Role.MANAGEMENT)) {
            throw sessionEnded();
        }
        if (!user.isStored()) {
            return Future.succeededFuture(user);
        }
        return broker.identify(user.name(), peer).recover(refused -> Future.failedFuture(sessionEnded()));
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

    private static ApiException sessionEnded() {
        return new ApiException(401, "session_ended", "The session has ended");
    }
}
