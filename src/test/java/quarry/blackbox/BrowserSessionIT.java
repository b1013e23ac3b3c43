package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Http.json;

import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the web console needs of the HTTP port: its files, and a login by cookie. */
@BlackBox
@QuarryOnly
class BrowserSessionIT {
    private static String setCookie(Http user, String... headers) {
        Http.Answer answer = user.send("POST", "session", null, headers);
        assertThat(answer.status()).isEqualTo(204);
        return answer.headers().firstValue("Set-Cookie").orElseThrow();
    }

    static String logIn(Http user) {
        return setCookie(user).split(";", 2)[0];
    }

    static Http.Answer send(Http server, String cookie, String method, String path) {
        return server.anonymous().send(method, path, null, "Cookie", cookie, "X-Quarry-Session", "1");
    }

    private static HttpResponse<String> file(Http server, String path) {
        return Http.exchange(HttpRequest.newBuilder(URI.create(server.server() + path)), BodyHandlers.ofString());
    }

    @Test
    void aSessionHasItsUsersRightsUntilItsLogout(Http admin) {
        Http user = admin.user("management");
        String cookie = logIn(user);
        assertThat(send(admin, cookie, "GET", "whoami").json().get("name").asText())
                .isEqualTo(user.name());
        assertThat(send(admin, cookie, "GET", "users").status()).isEqualTo(401);
        assertThat(send(admin, cookie, "POST", "session").status())
                .as("no renewal")
                .isEqualTo(400);
        assertThat(admin.get("definitions").toString() + admin.get("global-parameters"))
                .doesNotContain("quarry.session");

        assertThat(send(admin, cookie, "DELETE", "session").status()).isEqualTo(204);
        Http.Answer ended = send(admin, cookie, "GET", "whoami");
        assertThat(ended.json().get("error").asText()).isEqualTo("session_ended");
        assertThat(ended.headers().firstValue("WWW-Authenticate")).isEmpty();
    }

    @Test
    void theCookieIsHiddenFromScriptsAndOtherSites(Http admin) {
        assertThat(setCookie(admin))
                .containsIgnoringCase("HttpOnly")
                .contains("SameSite=Strict")
                .doesNotContain("Secure");
        assertThat(setCookie(admin, "Origin", "https://proxy.example", "Sec-Fetch-Site", "same-origin"))
                .contains("Secure");

        String cookie = logIn(admin);
        Http browser = admin.anonymous();
        assertThat(browser.send("GET", "whoami", null, "Cookie", cookie).status())
                .isEqualTo(401);
        Http.Answer crossSite = browser.send(
                "DELETE", "session", null, "Cookie", cookie, "X-Quarry-Session", "1", "Sec-Fetch-Site", "same-site");
        assertThat(crossSite.status()).isEqualTo(403);
        assertThat(send(admin, cookie, "GET", "whoami").status()).isEqualTo(200);
    }

    @Test
    void aSessionEndsWithItsUsersPasswordTagOrAccount(Http admin) {
        List<Http> users =
                Stream.generate(() -> admin.user("management")).limit(3).toList();
        List<String> cookies = users.stream().map(BrowserSessionIT::logIn).toList();
        admin.put("users/" + users.get(0).name(), json("{password: 'another', tags: 'management'}"));
        String hash =
                admin.get("users/" + users.get(1).name()).get("password_hash").asText();
        admin.put("users/" + users.get(1).name(), json("{password_hash: '%s', tags: ''}", hash));
        admin.delete("users/" + users.get(2).name());
        assertThat(cookies)
                .extracting(cookie -> send(admin, cookie, "GET", "whoami")
                        .json()
                        .path("error")
                        .asText())
                .containsOnly("session_ended");
    }

    @Test
    void theTwentyFirstLoginEndsTheOldestSession(Http admin) {
        Http user = admin.user("management");
        List<String> cookies = Stream.generate(() -> logIn(user)).limit(21).toList();
        assertThat(cookies)
                .filteredOn(cookie -> send(admin, cookie, "GET", "whoami").status() == 401)
                .containsExactly(cookies.get(0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/",
                "/console/main.js",
                "/console/styles/base.css",
                "/console/lib/preact/hooks.umd.js",
                "/console/lib/uplot/uPlot.iife.min.js"
            })
    void theConsolesFilesNeedNoLoginAndAllowNoInlineScript(String path, Http admin) {
        HttpResponse<String> answer = file(admin, path);
        assertThat(answer.statusCode()).isEqualTo(200);
        assertThat(answer.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/console/absent.js", "/console/../broker/build.properties", "/console/%2e%2e/x.js"})
    void noOtherFileIsServed(String path, Http admin) {
        assertThat(file(admin, path).statusCode()).isEqualTo(404);
    }
}
