package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Letter.letter;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@BlackBox
@QuarryOnly("expires only the head, and drops a dead letter whose target is full")
class DeadLetterIT {
    private static final Map<String, Object> HOLDS_ONE = Map.of("x-max-length", 1, "x-overflow", "reject-publish");

    @Test
    void messagesExpireBehindLongerLivedOnesWithNoFurtherTraffic(Client client) throws Exception {
        String dead = client.queue();
        String queue = declareQueue(client, deadLetteringTo(dead, Map.of()));
        Inbox inbox = Inbox.consume(client.newChannel(), dead);

        letter("immortal").send(client, queue);
        letter("hour").expiration(Declarations.HOUR_MILLIS).send(client, queue);
        var stopwatch = new Stopwatch();
        letter("slow").expiration(1000).publish(client.channel(), "", queue);
        letter("quick").expiration(200).send(client, queue);

        assertThat(inbox.take(1)).containsExactly("quick");
        stopwatch.assertAtLeast(200);
        assertThat(inbox.take(1)).containsExactly("slow");
        stopwatch.assertAtLeast(1000);
        assertThat(client.drain(queue)).containsExactly("immortal", "hour");
    }

    @Test
    void deadLettersWaitInOrderForAFullTarget(Client client) throws Exception {
        String target = declareQueue(client, HOLDS_ONE);
        String source = declareQueue(client, deadLetteringTo(target, Map.of()));
        client.publish("", target, "filler");
        client.publish("", source, "a", "b", "c");
        for (int i = 0; i < 3; i++) {
            rejectHead(client, source);
        }
        assertThat(client.depth(source)).isZero();
        assertThat(client.depth(target)).isOne();

        assertThat(Inbox.consume(client.channel(), target).take(4)).containsExactly("filler", "a", "b", "c");
    }

    @Test
    void deathHistorySuppliedByAClientIsNotBelieved(Client client) throws Exception {
        String dead = client.queue();
        String queue = declareQueue(client, deadLetteringTo(dead, Map.of("x-message-ttl", 0)));
        // Believed, this would raise the count and make the way to the target look like a cycle.
        var forged = List.of(
                Map.of("queue", queue, "reason", "expired", "count", 41L),
                Map.of("queue", dead, "reason", "expired", "count", 1L));
        Inbox inbox = Inbox.consume(client.channel(), dead);

        for (Object history : List.of(forged, List.of(7), "nonsense")) {
            letter("forged")
                    .header("x-death", history)
                    .header("x-first-death-queue", "elsewhere")
                    .send(client, queue);

            Map<String, Object> headers = inbox.take().getProperties().getHeaders();
            assertThat((List<?>) headers.get("x-death"))
                    .singleElement()
                    .extracting("count")
                    .isEqualTo(1L);
            assertThat(headers.get("x-first-death-queue")).hasToString(queue);
        }
    }

    private static void rejectHead(Client client, String queue) throws Exception {
        client.channel()
                .basicReject(
                        client.channel().basicGet(queue, false).getEnvelope().getDeliveryTag(), false);
    }
}
