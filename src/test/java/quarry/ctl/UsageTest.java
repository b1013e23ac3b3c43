package quarry.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import quarry.broker.Product;

/** What the command answers by itself, without a request. */
class UsageTest {
    private final StubApi api = new StubApi();
    private final Ctl ctl = Ctl.at(api.url());

    @AfterEach
    void nothingWasSent() {
        api.close();
        assertThat(api.requests).isEmpty();
    }

    @Test
    void everyVerbHasHelpAndIsInTheManual() throws Exception {
        List<String> verbs = ctl.ok("--help").stream()
                .filter(line -> line.matches("  [a-z_]+  .*"))
                .map(line -> line.strip().split(" ", 2)[0])
                .toList();
        String manual = Files.readString(Path.of("docs", "ctl.md"));

        assertThat(verbs).hasSizeGreaterThan(70).doesNotHaveDuplicates().allSatisfy(verb -> {
            assertThat(ctl.ok("help", verb))
                    .isEqualTo(ctl.ok(verb, "--help"))
                    .first()
                    .asString()
                    .startsWith("Usage: quarry ctl [OPTIONS] " + verb);
            assertThat(manual).containsPattern("`" + verb + "[` ]");
        });
    }

    @Test
    void withoutAVerbTheHelpComesWithAFailure() {
        Ctl.Run run = ctl.run("-q");

        assertThat(run.status()).isEqualTo(64);
        assertThat(run.out()).contains("list_queues", "--vhost");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            64 | list_queue                            | no verb 'list_queue'
            64 | --bogus list_queues                   | unknown option --bogus
            64 | list_queues --bogus=1                 | unknown option --bogus (see 'quarry ctl help list_queues')
            64 | list_queues name size                 | no column 'size', only arguments, auto_delete
            64 | list_queues --formatter erlang        | table, json, csv, pretty_table
            64 | list_queues -t soon                   | --timeout must be a whole number
            64 | list_queues -p                        | --vhost needs a value
            64 | set_permissions bob a b               | READ is missing
            64 | delete_queue a b                      | too many arguments
            64 | delete_queue a --if-empty=no          | takes no value
            64 | move_messages a b --count 0           | --count must be a whole number, 1 or more
            64 | export_definitions - --format erlang  | json, yaml
            64 | clear_user_limits bob max-queues      | max-connections, max-channels, all
            64 | list_user_limits                      | --user is missing
            64 | ping --cacert ca.pem                  | not an https URL
            64 | stop_app                              | SIGTERM
            64 | -q join_cluster --ram rabbit@a        | add_node
            64 | eval node().                          | HTTP API
            65 | set_policy p ^a {                     | DEFINITION is not valid JSON
            65 | set_policy p ^a {}{}                  | DEFINITION is not valid JSON
            65 | set_policy p ^a []                    | DEFINITION must be a JSON object
            65 | add_user bob                          | no password
            74 | ping --password-file /no/such/file    | cannot read /no/such/file
            74 | import_definitions /no/such/file      | cannot read /no/such/file
            74 | backup /no/such/file                  | cannot write /no/such/file
            """)
    void mistakeIsNamedInOneLine(int status, String line, String reason) {
        assertThat(ctl.fails(status, (Object[]) line.split(" ", -1))).contains(reason);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "add_user bob -hunter2",
                "add_user bob my hunter2",
                "change_password bob --hunter2=x",
                "ping --pasword=hunter2",
                "ping --pasword hunter2",
                "--pasword hunter2 ping",
                "ping --url ftp://bob:hunter2@127.0.0.1",
                "ping --url bob:hunter2@127.0.0.1",
                "ping --url http://bob:hunter2%@127.0.0.1",
                "set_parameter shovel s {\"uri\":hunter2}"
            })
    void mistakeDoesNotRepeatAPassword(String line) {
        Ctl.Run run = ctl.run((Object[]) line.split(" ", -1));

        assertThat(run.status()).isIn(64, 65);
        assertThat(run.out() + run.err()).doesNotContain("hunter2");
    }

    @Test
    void emptyNameIsRefusedBecauseItWouldShortenThePath() {
        assertThat(ctl.fails(65, "purge_queue", "")).contains("name of the queue is empty");
        assertThat(ctl.fails(65, "list_queues", "-p", "")).contains("name of the vhost is empty");
    }

    @Test
    void nameThatTheLocaleGarbledIsRefused() {
        assertThat(ctl.fails(64, "add_vhost", "\uFFFD\uFFFD")).contains("LC_ALL");
    }

    @Test
    void needlessVerbSucceedsAndSaysWhy() {
        Ctl.Run run = ctl.run("enable_feature_flag", "--opt-in", "all");

        assertThat(run.status()).isZero();
        assertThat(run.err()).hasLineCount(1).contains("always on");
    }

    @Test
    void versionIsTheOneThatScriptsCompareWith() {
        assertThat(ctl.ok("version")).containsExactly(Product.RABBITMQ_VERSION);
    }

    @Test
    void bashCompletesVerbsAndTheirOptions(@TempDir Path folder) throws Exception {
        Path script = Files.write(folder.resolve("completion"), ctl.ok("completion"));

        assertThat(completions(script, "list_q")).containsExactly("list_queues");
        assertThat(completions(script, "delete_queue --if")).containsExactly("--if-empty", "--if-unused");
    }

    private static List<String> completions(Path script, String typed) throws Exception {
        Process bash = new ProcessBuilder("bash", "-c", """
                        source "$0"; COMP_LINE="ctl $1"; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                        _complete_ctl; printf '%s\\n' "${COMPREPLY[@]}"
                        """, script.toString(), typed).start();
        return new String(bash.getInputStream().readAllBytes(), UTF_8).lines().toList();
    }
}
