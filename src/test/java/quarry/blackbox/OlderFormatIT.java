package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Http.json;
import static quarry.blackbox.Letter.letter;

import com.rabbitmq.client.GetResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A data folder of format 1, as {@code format-1/write.py} made it, opens whole. Its timers run until 2036. */
@BlackBox
@QuarryOnly
class OlderFormatIT {
    @AutoClose
    private static final BrokerProcess broker = new BrokerProcess();

    private static Client client;
    private static Http guest;

    /** The first start migrates, and the tests see what the second makes of that. */
    @BeforeAll
    static void migrateAndCrash() throws IOException {
        try (var archive = new ZipInputStream(OlderFormatIT.class.getResourceAsStream("/format-1/data.zip"))) {
            for (ZipEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
                Path file = broker.dataFolder().resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(archive, file);
            }
        }
        assertThat(identity()).contains("format=1");
        broker.set("QUARRY_DEFAULT_USER", "newcomer");
        broker.start();
        client = broker.killAndRestart();
        guest = broker.http();
    }

    private static List<String> identity() throws IOException {
        return Files.readAllLines(broker.dataFolder().resolve("identity"));
    }

    @Test
    void theFolderNowKeepsTheOlderProgramOut() throws IOException {
        assertThat(identity()).contains("format=2");
    }

    @Test
    void itsOneUserAdministersItsOneVhost() {
        assertThat(guest.get("users").findValuesAsText("name")).containsExactly("guest");
        assertThat(guest.get("permissions"))
                .isEqualTo(json("[{user: 'guest', vhost: '/', configure: '.*', write: '.*', read: '.*'}]"));
    }

    @Test
    void definitionsKeepTheirProperties() throws Exception {
        assertThat(guest.get("queues").findValuesAsText("name"))
                .containsExactly(
                        "auto-delete",
                        "classic",
                        "deduplicating",
                        "expiring",
                        "large",
                        "logged",
                        "priority",
                        "quorum",
                        "retry",
                        "routed",
                        "stranded");
        client.channel().queueDeclare("auto-delete", true, false, true, null);
        client.channel().queueDeclare("quorum", true, false, false, Map.of("x-queue-type", "quorum"));
        client.channel().exchangeDeclare("inner", "fanout", true, true, true, null);
    }

    @Test
    void aNewQueueGetsNoOlderQueuesMessages() throws Exception {
        String queue = client.queue("own");
        assertThat(client.drain(queue)).containsExactly("own");
        client.channel().queueDelete(queue);
    }

    @Test
    void everyKindOfBindingRoutes() throws Exception {
        client.publish("amq.direct", "built-in", "built-in");
        client.publish("direct", "key", "direct");
        client.publish("direct", "other", "alternate");
        client.publish("topic", "a.b.c.d", "topic");
        client.publish("topic", "inward", "onward");
        client.publish("topic", "a", "unrouted");
        letter("headers").header("colour", "red").send(client, "headers", "");
        letter("unrouted").header("colour", "blue").send(client, "headers", "");
        client.publish("hash", "any", "hash");
        client.publish("delayed", "key", "undelayed");
        assertThat(client.drain("routed"))
                .containsExactly("built-in", "direct", "alternate", "topic", "onward", "headers", "hash", "undelayed");
    }

    @Test
    void messagesKeepTheirOrderAndAcknowledgedOnesStayGone() throws Exception {
        assertThat(bodiesIn("classic"))
                .isEqualTo(IntStream.range(70, 200).mapToObj(String::valueOf).toList());
        assertThat(bodiesIn("priority")).containsExactly("5", "3", "1");
        assertThat(bodiesIn("expiring")).containsExactly("by the queue", "by itself");
        assertThat(bodiesIn("logged")).containsExactly("confirmed", "committed");
    }

    @Test
    void aMessageKeepsItsBodyAndProperties() throws Exception {
        GetResponse large = client.channel().basicGet("large", true);
        assertThat(large.getBody()).asString(UTF_8).isEqualTo("x".repeat(100_000));
        assertThat(large.getProps().getContentType()).isEqualTo("text/plain");
        assertThat(large.getProps().getHeaders()).hasToString("{nested={list=[1, two]}}");
    }

    @Test
    void deliveriesStayCounted() throws Exception {
        assertThat(client.channel().basicGet("quorum", true).getProps().getHeaders())
                .containsEntry("x-delivery-count", 2L);
        assertThat(bodiesIn("quorum")).containsExactly("fresh");
    }

    @Test
    void aRetryAndADelayedMessageStillWait() {
        new Metrics(broker).await("quarry_messages_postponed", 2);
        var waiting = guest.get("queues/%2F/retry/messages");
        assertThat(waiting.findValuesAsText("payload")).containsExactly("waiting");
        assertThat(waiting.findValuesAsText("state")).containsExactly("postponed");
    }

    @Test
    void aDeadLetterLeavesOnceItHasARoute() throws Exception {
        String target = client.queue();
        client.channel().exchangeDeclare("late", "fanout");
        client.channel().queueBind(target, "late", "");
        client.awaitDepth(target, 1);
        assertThat(bodiesIn(target)).containsExactly("dead");
        client.channel().queueDelete(target);
    }

    @Test
    void deduplicationKeysAreRemembered() throws Exception {
        letter("duplicate").id("1").send(client, "deduplicating");
        letter("new").id("2").send(client, "deduplicating");
        assertThat(bodiesIn("deduplicating")).containsExactly("new");
    }

    /** After a crash, any of them may be marked redelivered. */
    private static List<String> bodiesIn(String queue) throws Exception {
        return client.drain(queue).stream()
                .map(text -> text.replace(" again", ""))
                .toList();
    }
}
