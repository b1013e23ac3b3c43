package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Declarations.delayedExchange;
import static quarry.blackbox.Letter.letter;

import com.rabbitmq.client.Channel;
import java.util.Map;
import org.junit.jupiter.api.Test;

@BlackBox
@QuarryOnly("needs a plugin")
class DeduplicationIT {
    private static final String KEY = "x-deduplication-header";
    private static final Map<String, Object> DEDUPLICATING = Map.of("x-message-deduplication", true);

    @Test
    void keyIsTheHeaderOrElseTheMessageId(Client client) throws Exception {
        String queue = declareQueue(client, DEDUPLICATING);

        letter("by id").id("1").send(client, queue);
        letter("same id").id("1").send(client, queue);
        letter("by header").id("1").header(KEY, "a").send(client, queue);
        letter("same header").id("2").header(KEY, "a").send(client, queue);
        client.publish("", queue, "no key", "no key");

        assertThat(client.drain(queue)).containsExactly("by id", "by header", "no key", "no key");
    }

    @Test
    void copiesInFlightTogetherAreAllConfirmedAndOneIsKept(Client client) throws Exception {
        String queue = declareQueue(client, DEDUPLICATING);

        for (int i = 0; i < 3000; i++) {
            letter(i).id("key-" + i % 3).publish(client.channel(), "", queue);
        }
        client.awaitConfirms();

        assertThat(client.drain(queue)).containsExactly("0", "1", "2");
    }

    @Test
    void eachQueueHasItsOwnKeys(Client client) throws Exception {
        String exchange = client.exchange("fanout");
        String knowing = declareQueue(client, DEDUPLICATING);
        String unknowing = declareQueue(client, DEDUPLICATING);
        client.channel().queueBind(knowing, exchange, "");
        client.channel().queueBind(unknowing, exchange, "");

        letter("original").id("1").send(client, knowing);
        letter("copy").id("1").send(client, exchange, "");

        assertThat(client.drain(knowing)).containsExactly("original");
        assertThat(client.drain(unknowing)).containsExactly("copy");
    }

    @Test
    void keyIsForgottenAfterItsTimeHoweverOftenItIsRepeated(Client client) throws Exception {
        String queue = declareQueue(client, Map.of("x-message-deduplication", true, "x-cache-ttl", 500));
        var stopwatch = new Stopwatch();

        eventually().until(() -> {
            letter("copy").id("1").send(client, queue);
            return client.depth(queue) == 2;
        });

        stopwatch.assertAtLeast(500);
    }

    @Test
    void keyOutlivesItsConsumedMessageAndAPurge(Client client) throws Exception {
        String queue = declareQueue(client, DEDUPLICATING);
        Inbox inbox = Inbox.consume(client.channel(), queue);
        letter("original").id("1").publish(client.channel(), "", queue);
        inbox.ack(inbox.take());
        client.channel().queuePurge(queue);

        letter("copy").id("1").send(client, queue);
        letter("next").id("2").send(client, queue);

        assertThat(inbox.take(1)).containsExactly("next");
    }

    @Test
    void nackedPublishLeavesNoKey(Client client) throws Exception {
        String queue = declareQueue(
                client, Map.of("x-message-deduplication", true, "x-max-length", 1, "x-overflow", "reject-publish"));
        client.publish("", queue, "filler");
        letter("refused").id("1").publish(client.channel(), "", queue);
        assertThat(client.channel().waitForConfirms(Client.PATIENCE.toMillis())).isFalse();
        assertThat(client.drain(queue)).containsExactly("filler");

        letter("retried").id("1").send(client, queue);

        assertThat(client.drain(queue)).containsExactly("retried");
    }

    @Test
    void onlyACommittedTransactionLeavesKeys(Client client) throws Exception {
        String queue = declareQueue(client, DEDUPLICATING);
        Channel channel = client.newChannel();
        channel.txSelect();

        letter("rolled back").id("1").publish(channel, "", queue);
        channel.txRollback();
        letter("committed").id("1").publish(channel, "", queue);
        letter("copy").id("1").publish(channel, "", queue);
        channel.txCommit();

        assertThat(client.drain(queue)).containsExactly("committed");
    }

    @Test
    void deadLettersAreNotChecked(Client client) throws Exception {
        String queue = declareQueue(client, DEDUPLICATING);
        String source = declareQueue(client, deadLetteringTo(queue, Map.of("x-message-ttl", 0)));

        letter("original").id("1").send(client, queue);
        letter("dead").id("1").send(client, source);

        assertThat(Inbox.consume(client.channel(), queue).take(2)).containsExactly("original", "dead");
    }

    @Test
    void delayedMessagesAreCheckedWhenTheyAreDue(Client client) throws Exception {
        String exchange = delayedExchange(client, "fanout");
        String queue = declareQueue(client, DEDUPLICATING);
        client.channel().queueBind(queue, exchange, "");

        letter("original").id("1").delay(50).send(client, exchange, "");
        letter("copy").id("1").delay(50).send(client, exchange, "");
        letter("other").id("2").delay(50).send(client, exchange, "");

        assertThat(Inbox.consume(client.channel(), queue).take(2)).containsExactly("original", "other");
    }
}
