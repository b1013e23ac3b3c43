package quarry.definitions;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static quarry.definitions.Sandbox.json;
import static quarry.definitions.Sandbox.resource;
import static quarry.definitions.Sandbox.tree;
import static quarry.definitions.Sandbox.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people write them. */
class SyntaxTest {
    private final Sandbox broker = new Sandbox();

    @ParameterizedTest
    @ValueSource(strings = {"no", "on", "true", "0123", "1e3", "1.10", "0x1F", "12:30", "2020-01-01", "1_000", "42"})
    void unquotedTextStaysAsItWasTyped(String text) {
        broker.load(yaml("""
                users: [{name: app, password: TEXT }]
                queues:
                  - {vhost: /, name: TEXT , arguments: {x-dead-letter-exchange: TEXT , x-dead-letter-routing-key: TEXT }}
                bindings: [{vhost: /, source: amq.topic, destination: TEXT , routing_key: TEXT }]
                """.replace("TEXT", text)));

        JsonNode export = broker.export();
        assertThat(Stream.of(
                                "/queues/0/name",
                                "/queues/0/arguments/x-dead-letter-routing-key",
                                "/bindings/0/routing_key")
                        .map(path -> export.at(path).textValue()))
                .containsOnly(text);
        assertThat(broker.schema.accounts().findUser("app").hasPassword(text.getBytes(UTF_8)))
                .isTrue();
    }

    @Test
    void anArgumentIsANumberOnlyIfThatLosesNothing() {
        broker.load(yaml("""
                global_parameters:
                  - {name: p, value: [7, -7, 1.5, 2.0, true, False, ~, "7", !!str 7, 007, 1.10, 1e3, no]}
                """));

        assertThat(broker.export().at("/global_parameters/0/value")).isEqualTo(tree("""
                [7, -7, 1.5, 2.0, true, false, null, "7", "7", "007", "1.10", "1e3", "no"]"""));
    }

    @Test
    void ownKeysWinOverMergedOnesAndEarlierOverLater() {
        broker.loadIn(yaml("""
                .a: &a {x-max-length: 1, x-expires: 1}
                .b: &b {x-max-length: 2, x-expires: 2, x-message-ttl: 2}
                x-queues: &queues
                  - name: q
                    arguments: {x-expires: 3, <<: [*a, *b]}
                queues: *queues
                """));

        assertThat(broker.export().at("/queues/0/arguments")).isEqualTo(tree("""
                {"x-max-length": 1, "x-expires": 3, "x-message-ttl": 2, "x-queue-type": "classic"}"""));
    }

    @Test
    void documentsOfOneFileAreOneImportInAnyOrder() {
        broker.loadIn(yaml("""
                ---
                bindings: [{source: x, destination: q}]
                ---
                # nothing
                ---
                queues: [{name: q, arguments: }]
                exchanges: [{name: x}]
                policies:
                ...
                """));

        assertThat(broker.export().get("bindings")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop.yaml", "rabbitmq-3-shape.json"})
    void filesSavedOnWindowsReadLikeCleanOnes(String name) {
        broker.load(resource(name));
        String text = new String(resource(name).content(), UTF_8).replace("\n", "\r\n\r\n");

        for (byte[] saved : new byte[][] {("\uFEFF" + text).getBytes(UTF_8), text.getBytes(UTF_16)}) {
            assertThat(broker.prepare(Source.named(name, saved)).changes()).isEmpty();
        }
    }

    @Test
    void jsonMayHaveCommentsAndTrailingCommas() {
        broker.loadIn(json("""
                // ours
                {"queues": [/* first */ {"name": "q", "durable": "false",},]}"""));

        assertThat(broker.export().at("/queues/0/durable")).isEqualTo(tree("false"));
    }

    /** SnakeYAML reads in blocks, and by default stops at 3 MB. */
    @Test
    void aLargeYamlFileIsReadWholeWhereverItsCharactersFall() {
        StringBuilder text = new StringBuilder("queues:\n");
        IntStream.range(0, 4000).forEach(n -> text.append("  - name: 🐇%d # %s\n".formatted(n, "🐇.".repeat(400))));

        assertThat(broker.loadIn(yaml(text.toString())).export().get("queues")).hasSize(4000);
    }

    static Stream<Arguments> faults() {
        String bomb = IntStream.range(1, 40)
                .mapToObj(n -> "x-%d: &a%d [*a%d, *a%3$d]\n".formatted(n, n, n - 1))
                .reduce("x-0: &a0 lol\n", String::concat);
        return Stream.of(
                arguments(yaml("queues:\n\t- name: q"), "line 2: not valid YAML: a tab is used to indent"),
                arguments(yaml("queues:\n  - name: a\n    name: b"), "line 3: the key 'name' appears twice"),
                arguments(yaml("queues: []\nqueues: []"), "line 2: the key 'queues' appears twice"),
                arguments(yaml("queues:\n  - name: a\n   vhost: b"), "line 3: not valid YAML"),
                arguments(yaml("queues:\n  name: a"), "line 1: section 'queues': expected a list"),
                arguments(yaml("- name: a"), "line 1: expected an object with sections"),
                arguments(yaml("# nothing\n"), "the definitions are empty"),
                arguments(yaml("a: 1\nb: \u0001"), "line 2: not valid YAML: it has the control character U+0001"),
                arguments(yaml("a: " + "[".repeat(1000)), "line 1: it is nested deeper than 64 levels"),
                arguments(yaml("a: " + "b".repeat(2_000_000)), "line 1: a line is longer than"),
                arguments(yaml("a: &a [*a]"), "line 1: an alias has no anchor"),
                arguments(yaml(bomb), "with its aliases written out, it is larger than 64 MiB"),
                arguments(
                        yaml("bindings:\n  - vhost: /\n    source: x\n    destination: q\n    routing_key: #"),
                        "line 2: binding 'x -> q' in vhost '/': 'routing_key' has no value"),
                arguments(new Source(null, Format.YAML, "a: größe".getBytes(ISO_8859_1)), "it is not UTF-8"),
                arguments(
                        json("{\"queues\": [\n{\"name\": \"a\",\n\"name\": \"b\"}]}"), "line 3: not valid JSON: Dupl"),
                arguments(json("{\"queues\": [\n{\"name\": \"a\"}"), "line 2: not valid JSON: Unexpected end-of-input"),
                arguments(json("{\"queues\": [null]}"), "line 1: section 'queues': expected an object"),
                arguments(json("{}\n[]"), "line 2: expected an object with sections"),
                arguments(json("{\"a\":" + "[".repeat(5000)), "line 1: not valid JSON: Document nesting depth"),
                arguments(json(""), "the definitions are empty"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("faults")
    void aFaultIsNamedWithItsLine(Source source, String message) {
        assertThat(broker.refusal(source)).hasMessageContaining(message).hasMessageNotContaining("`");
    }

    static Stream<Source> spoiltSecrets() {
        return Stream.concat(
                Stream.of(
                                "*hunter2",
                                "!hunter2",
                                "!hunter2!a",
                                "&hunter2",
                                "#hunter2",
                                "{hunter2",
                                "[hunter2]",
                                "a: hunter2")
                        .map(password -> yaml("users:\n  - name: app\n    password: " + password)),
                Stream.of(
                        yaml("users: [{name: app, password:hunter2}]"),
                        yaml("users: [{name: app, password: a,hunter2}]"),
                        yaml("users: [{name: app, password_hash: hunter2}]"),
                        json("{\"users\": [{\"name\": \"app\", \"password\": hunter2}]}")));
    }

    @ParameterizedTest
    @MethodSource("spoiltSecrets")
    void aSpoiltPasswordIsRefusedWithoutBeingQuoted(Source source) {
        ImportException refusal = broker.refusal(source);

        assertThat(refusal.getMessage() + refusal.details()).contains("line").doesNotContain("hunter2");
    }
}
