package quarry.management;

import io.vertx.core.http.Cookie;
import io.vertx.core.http.CookieSameSite;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;

/** How a browser holds the token of its {@link BrowserSession}. */
final class SessionCookie {
    /** The cookie counts only with this header, which a page of another origin cannot send without our consent. */
    private static final String HEADER = "X-Quarry-Session";

    private SessionCookie() {}

    /** Whether the request logs in by the cookie, and so not by a password that the browser may add on its own. */
    static boolean isUsedBy(HttpServerRequest request) {
        return request.getHeader(HEADER) != null;
    }

    /** Empty if there is no cookie. */
    static String token(HttpServerRequest request) {
        Cookie cookie = request.getCookie(name(request));
        return cookie == null ? "" : cookie.getValue();
    }

    static void set(HttpServerRequest request, String token) {
        request.response().addCookie(cookie(request, token).setMaxAge(BrowserSession.LIFETIME.toSeconds()));
    }

    static void clear(HttpServerRequest request) {
        request.response().addCookie(cookie(request, "").setMaxAge(0));
    }

    /** Without a path it is for the API, wherever a proxy has put that. The origin tells of TLS that ends at a proxy. */
    private static Cookie cookie(HttpServerRequest request, String value) {
        return Cookie.cookie(name(request), value)
                .setHttpOnly(true)
                .setSameSite(CookieSameSite.STRICT)
                .setSecure(request.isSSL()
                        || String.valueOf(request.getHeader("Origin")).startsWith("https:"));
    }

    /** A host's ports share their cookies, and two brokers that are forwarded to localhost must not. */
    private static String name(HttpServerRequest request) {
        HostAndPort authority = request.authority();
        return authority == null || authority.port() < 0 ? "quarry_session" : "quarry_session_" + authority.port();
    }
}
