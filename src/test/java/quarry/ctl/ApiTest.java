package quarry.ctl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the command finds the broker and logs in, and what it makes of a broker in trouble. */
class ApiTest {
    private static final String OVERVIEW = "GET /api/overview";

    private final StubApi api = new StubApi();
    private final Ctl ctl = Ctl.at(api.url());

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        api.close();
    }

    @Test
    void optionBeatsUrlBeatsVariableBeatsTheBrokersDefaultLogin() throws Exception {
        api.answer(OVERVIEW, 200, "{}");
        Path file = Files.writeString(folder.resolve("password"), "\uFEFF from file \r\nsecond line");
        Ctl besideBroker = ctl.withVariable("QUARRY_DEFAULT_USER", "first").withVariable("QUARRY_DEFAULT_PASS", "1");
        Ctl ownLogin = besideBroker.withVariable("QUARRY_USERNAME", "second").withVariable("QUARRY_PASSWORD", "2");
        Ctl loginInUrl = ownLogin.withOptions("--url", "http://third:a+%40%2F@127.0.0.1:" + api.port() + "/api/");

        ctl.ok("ping");
        besideBroker.ok("ping");
        besideBroker.withVariable("QUARRY_PASSWORD_FILE", file).ok("ping");
        ownLogin.ok("ping");
        loginInUrl.ok("ping");
        loginInUrl.ok("ping", "--username", "四", "--password", "-q");
        loginInUrl.ok("ping", "--password-file", file);

        assertThat(api.logins)
                .containsExactly(
                        "guest:guest",
                        "first:1",
                        "first: from file ",
                        "second:2",
                        "third:a+@/",
                        "四:-q",
                        "third: from file ");
    }

    @Test
    void withoutAUrlItUsesTheBrokersOwnPortSetting() {
        api.answer(OVERVIEW, 200, "{}");

        assertThat(ctl.withVariable("QUARRY_URL", "")
                        .withVariable("QUARRY_HTTP_PORT", api.port())
                        .ok("ping"))
                .containsExactly("Ping succeeded");
    }

    @Test
    void urlMayHaveAPrefix() {
        api.answer("GET /mq/api/overview", 200, "{}");

        assertThat(Ctl.at(api.url() + "/mq/").ok("ping")).containsExactly("Ping succeeded");
    }

    @Test
    void stoppedBrokerIsNamedWithoutItsLogin() {
        Ctl withLogin = Ctl.at("http://bob:hunter2@127.0.0.1:" + api.port());
        api.close();

        assertThat(withLogin.fails(69, "ping")).endsWith(api.url() + ": connection refused");
        assertThat(withLogin.fails(75, "await_startup", "-t", 1)).contains("gave up after 1 s", "refused");
    }

    @Test
    void answerThatStallsTimesOut() {
        api.on(OVERVIEW, exchange -> exchange.sendResponseHeaders(200, 100));

        assertThat(ctl.fails(75, "ping", "-t", 1)).contains("within 1 s");
    }

    @Test
    void anotherServerIsNotMistakenForAnEmptyBroker() {
        api.answer(OVERVIEW, 200, "<html>Welcome</html>");

        assertThat(ctl.fails(69, "ping")).contains("does not serve /api/overview");
        assertThat(ctl.fails(69, "delete_user", "bob")).contains("does not serve /api/users/bob");
    }

    @Test
    void reasonStaysOneLineOfText() {
        api.answer(OVERVIEW, 500, "{'reason':'first\\n\\nsecond \\u001b[2J'}");

        assertThat(ctl.fails(70, "ping")).isEqualTo("quarry ctl: first second \\u001b[2J");
    }

    @Test
    void backupThatBreaksOffLeavesTheOlderFile() throws Exception {
        Path file = Files.writeString(folder.resolve("backup.zip"), "older");
        api.on("GET /api/backup", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(new byte[100_000]);
            exchange.getResponseBody().flush();
            throw new IOException("cuts the connection");
        });

        ctl.fails(69, "backup", file);

        assertThat(file).hasContent("older");
        assertThat(folder.toFile().list()).containsExactly("backup.zip");
    }

    @Test
    void redriveEndsAlthoughItsMessagesKeepComingBack() {
        api.answer("POST /api/queues/%2F/dead/redrive", 200, "{'moved':2000,'skipped':0,'remaining':4000}");

        assertThat(ctl.ok("-q", "redrive_queue", "dead")).containsExactly("Moved 6000, skipped 0, remaining 4000");
    }
}
