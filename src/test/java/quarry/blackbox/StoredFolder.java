package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What every kept data folder holds in its vhost {@code /}, whatever its format. */
@BlackBox
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class StoredFolder {
    Client client;
    Http guest;

    abstract List<BrokerProcess> nodes();

    /** Takes the files of a resource whose names start with {@code prefix}. */
    static Path unpack(String resource, String prefix, Path folder) throws IOException {
        try (var archive = new ZipInputStream(StoredFolder.class.getResourceAsStream(resource))) {
            for (ZipEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
                if (entry.getName().startsWith(prefix)) {
                    Path file = folder.resolve(entry.getName().substring(prefix.length()));
                    Files.createDirectories(file.getParent());
                    Files.copy(archive, file);
                }
            }
        }
        return folder;
    }

    @Test
    void definitionsKeepTheirProperties() throws Exception {
        assertThat(guest.get("queues/%2F").findValuesAsText("name"))
                .filteredOn(name -> !name.equals("interrupted"))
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
        eventually().untilAsserted(() -> assertThat(countPostponed()).isEqualTo(2));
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

    private long countPostponed() throws IOException {
        long count = 0;
        for (BrokerProcess node : nodes()) {
            count += new Metrics(node).read("quarry_messages_postponed");
        }
        return count;
    }

    /** After a crash, any of them may be marked redelivered. */
    final List<String> bodiesIn(String queue) throws Exception {
        return client.drain(queue).stream()
                .map(text -> text.replace(" again", ""))
                .toList();
    }
}
