package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Http.json;
import static quarry.blackbox.Http.path;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Odd names, and requests that are wrong. */
@BlackBox
@QuarryOnly
class HttpInputIT {
    private Http http;
    private String vhost;

    @BeforeEach
    void createVhost(Http guest) {
        http = guest;
        vhost = http.vhost();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a/b",
                "//",
                "100%",
                "%2F",
                "%252F",
                "a b",
                " ",
                "a;b=c",
                ".",
                "..",
                "a+b",
                "订单",
                "😀",
                "a?b#c",
                "$1\\",
                "~",
                "{x}",
                "\"<b>",
                "detailed-x"
            })
    void aNameMeansItselfEverywhereInAPath(String name, Client client) throws Exception {
        http.put(path("vhosts", name), "{}");
        try {
            http.put(path("queues", name, name), "{}");
            http.put(path("exchanges", name, name), "{}");
            String between = path("bindings", name, "e", name, "q", name);
            String location = http.send("POST", between, Map.of("routing_key", name))
                    .headers()
                    .firstValue("Location")
                    .orElseThrow();
            String binding = path("bindings", name, "e", name, "q") + "/" + location;

            assertThat(http.get(binding)
                            .valueStream()
                            .map(JsonNode::asText)
                            .filter(name::equals)
                            .count())
                    .isGreaterThanOrEqualTo(4);
            assertThat(http.get(path("queues", name)).findValuesAsText("name")).containsExactly(name);
            http.post(
                    path("exchanges", name, name, "publish"),
                    Map.of("routing_key", name, "payload", "x", "payload_encoding", "string"));
            assertThat(http.connect(client, name).createChannel().messageCount(name))
                    .isOne();

            http.delete(binding);
            assertThat(http.get(between)).isEmpty();
        } finally {
            client.close();
            http.delete(path("vhosts", name));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"kept;x", "x/../kept", "./kept", "%2E/kept", "/kept", "kept%20", "kept+", "kept//"})
    void aPathThatOnlyResemblesAQueuesDeletesNothing(String lookAlike) {
        http.put(path("queues", vhost, "kept"), "{}");
        assertThat(http.status("DELETE", "queues/" + vhost + "/" + lookAlike)).isEqualTo(404);
        assertThat(http.status("GET", "queues/" + vhost + "/kept/")).isEqualTo(200);
    }

    @Test
    void anEmptySegmentNamesTheDefaultExchange() {
        http.put(path("queues", vhost, "q"), "{}");
        JsonNode message = json("{routing_key: 'q', payload: '', payload_encoding: 'string'}");
        assertThat(http.post("exchanges/" + vhost + "//publish", message)).isEqualTo(json("{routed: true}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PUT  | queues/V/new           | {                                           | not valid JSON, at line 1
            PUT  | queues/V/new           | {} {}                                       | not valid JSON
            PUT  | queues/V/new           | []                                          | expected an object
            PUT  | queues/V/new           | {"durable": "yes"}                          | 'durable' must be true or false
            PUT  | queues/V/new           | {"arguments": 5}                            | 'arguments' must be an object
            PUT  | queues/V/new           | {"arguments": {"x-message-ttl": -1}}        | x-message-ttl
            PUT  | queues/V/new           | {"arguments": {"x-queue-type": "stream"}}   | streams are not supported
            PUT  | queues/V/LONG          | {}                                          | longer than 255 bytes
            PUT  | queues/V/%ff           | {}                                          | not percent-encoded UTF-8
            PUT  | exchanges/V/new        | {"type": "nope"}                            | unknown exchange type 'nope'
            PUT  | policies/V/new         | {"pattern": "(", "definition": {"expires": 9}} | invalid pattern
            PUT  | policies/V/LONG        | {"pattern": "", "definition": {"expires": 9}} | 255
            PUT  | vhosts/V               | {"default_queue_type": "nope"}              | nope
            PUT  | vhosts/LONG            | {}                                          | 255
            PUT  | users/new              | {"password": 5}                             | 'password' must be a string
            PUT  | users/new              | {"password_hash": "!"}                      | password hash
            PUT  | permissions/V/guest    | {"read": ""}                                | 'configure' is missing
            PUT  | permissions/V/stranger | {"configure": "", "write": "", "read": ""}  | vhost_or_user_not_found
            PUT  | vhost-limits/V/max-q   | {"value": 1}                                | is not one of the limits
            PUT  | vhost-limits/V/max-queues | {"value": "many"}                        | 'value' must be an integer
            PUT  | global-parameters/quarry.x | {"value": 1}                            | reserved
            POST | users/bulk-delete      | {"users": "guest"}                          | 'users' must be a list
            POST | bindings/V/e/amq.topic/q/q | {"routing_key": "LONG"}                 | longer than 255 bytes
            POST | queues/V/q/get         | {"count": 1, "ackmode": "x", "encoding": "auto"} | 'ackmode' must be
            POST | queues/V/q/get         | {"count": 0, "ackmode": "ack_requeue_false", "encoding": "auto"} | 'count'
            POST | queues/V/q/get         | {"count": 1, "ackmode": "ack_requeue_false", "encoding": "hex"} | 'encoding'
            POST | exchanges/V/amq.default/publish | {"routing_key": "q", "payload": "*", "payload_encoding": "base64"} | not base64
            POST | exchanges/V/amq.default/publish | {TO_Q, "properties": {"priority": 256}}    | 'priority'
            POST | exchanges/V/amq.default/publish | {TO_Q, "properties": {"expiration": "soon"}} | expiration
            POST | exchanges/V/amq.default/publish | {TO_Q, "properties": {"user_id": "other"}} | user_id
            DELETE | queues/V/q?if-empty=yes |                                            | 'if-empty' must be true or false
            DELETE | queues/V/q?if-empty=true |                                           | not empty
            GET  | queues/V?page=0        |                                             | 'page' must be a number
            GET  | queues/V?page=1&page_size=501 |                                      | 'page_size' must be a number from 1 to 500
            GET  | queues/V?page=1&name=(&use_regex=true |                              | invalid pattern
            GET  | queues/V/q?lengths_age=99999&lengths_incr=1 |                        | 'lengths_age'
            """)
    void aBadRequestIsToldWhyAndChangesNothing(String method, String path, String body, String reason) {
        String toQueue = "\"routing_key\": \"q\", \"payload\": \"\", \"payload_encoding\": \"string\"";
        UnaryOperator<String> expand = text ->
                text.replace("/V", "/" + vhost).replace("LONG", "x".repeat(256)).replace("TO_Q", toQueue);
        http.put(path("queues", vhost, "q"), "{}");
        http.post(path("exchanges", vhost, "amq.default", "publish"), "{" + toQueue + "}");
        List<JsonNode> before = contents();

        Http.Answer answer = http.send(method, expand.apply(path), body == null ? null : expand.apply(body));
        assertThat(answer.status()).as(answer.text()).isEqualTo(400);
        assertThat(answer.reason()).contains(reason);
        assertThat(contents()).isEqualTo(before);
    }

    private List<JsonNode> contents() {
        return Stream.of(
                        "queues/V?columns=name,messages_ready",
                        "exchanges/V?columns=name",
                        "bindings/V",
                        "policies/V",
                        "vhost-limits/V",
                        "vhosts/V/permissions",
                        "users")
                .map(path -> http.get(path.replace("V", vhost)))
                .toList();
    }

    @Test
    void aBodyIsJsonWhateverItsTypeSaysAndMayHaveAByteOrderMark() {
        String body = "\uFEFF{\r\n\r\n\"durable\": true}\r\n";
        assertThat(http.send(
                                "PUT",
                                path("queues", vhost, "q"),
                                body,
                                "Content-Type",
                                "application/x-www-form-urlencoded")
                        .status())
                .isEqualTo(201);
        assertThat(http.get(path("queues", vhost, "q")).get("durable").asBoolean())
                .isTrue();
    }

    @Test
    void badJsonIsNotQuotedBack() {
        assertThat(http.send("PUT", "users/new", "{\"password\": hunter2}").text())
                .contains("not valid JSON")
                .doesNotContain("hunter2");
    }

    @Test
    void aBodyThatIsTooDeepOrHasTooManyPartsIsRefused() {
        for (String body : List.of("[".repeat(100_000), "[" + "[],".repeat(1_000_000) + "0]")) {
            Http.Answer answer = http.send("POST", path("exchanges", vhost, "amq.topic", "publish"), body);
            assertThat(answer.status()).isEqualTo(400);
            assertThat(answer.reason()).contains("nested deeper");
        }
    }

    @Test
    void aBodyOfUnknownLengthIsRefusedOnceItPassesTheLimit() {
        byte[] body = ("{}" + " ".repeat(300_000)).getBytes(UTF_8);
        HttpRequest.Builder chunked = http.request("PUT", path("queues", vhost, "q"), null)
                .PUT(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)));
        HttpResponse<String> answer = Http.exchange(chunked, HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).isEqualTo(413);
        assertThat(answer.body()).contains("larger than 262144 bytes");
        assertThat(http.get(path("queues", vhost))).isEmpty();
    }

    @Test
    void aBodyIsAskedForOnlyWhenTheLoginAndItsLengthAreInOrder() throws Exception {
        String login = "Authorization: " + http.authorization() + "\r\n";
        assertThat(answerBeforeTheBody("Content-Length: 1000000")).contains(" 401 ");
        assertThat(answerBeforeTheBody(login + "Content-Length: 100000000000")).contains(" 413 ");
        assertThat(answerBeforeTheBody(login + "Content-Length: 1000000")).contains(" 100 ");
    }

    private String answerBeforeTheBody(String headers) throws IOException {
        try (Socket socket = new Socket(http.server().getHost(), http.server().getPort())) {
            socket.setSoTimeout((int) Client.PATIENCE.toMillis());
            String request =
                    "POST /api/exchanges/%s/amq.topic/publish HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\n%s\r\n\r\n";
            socket.getOutputStream().write(request.formatted(vhost, headers).getBytes(UTF_8));
            return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
        }
    }

    @Test
    void anUnknownPathOrMethodGetsAJsonError() {
        assertThat(http.send("GET", "nope", null).json())
                .isEqualTo(json("{error: 'Object Not Found', reason: 'Not Found'}"));
        Http.Answer answer = http.send("DELETE", "overview", null);
        assertThat(answer.status()).isEqualTo(405);
        assertThat(answer.json().get("error").asText()).isEqualTo("method_not_allowed");
    }

    @Test
    void aFilterThatWouldRunForAgesIsCutShort() {
        http.put(path("queues", vhost, "a".repeat(200)), "{}");
        assertThat(http.get(path("queues", vhost) + "?use_regex=true&name=" + path("(.*a){30}b")))
                .isEmpty();
    }
}
