package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Declarations.boundQueue;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Declarations.delayedExchange;
import static quarry.blackbox.Letter.letter;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@BlackBox
@QuarryOnly("needs a plugin")
class DelayedExchangeIT {
    @Test
    void messagesArriveByDueTimeAndNeverEarly(Client client) throws Exception {
        String exchange = delayedExchange(client, "fanout");
        Inbox inbox = Inbox.consume(client.newChannel(), boundQueue(client, exchange, ""));
        var stopwatch = new Stopwatch();

        // A transaction's frames are sent together, with no wait for a confirm between them.
        Channel channel = client.newChannel();
        channel.txSelect();
        for (long delay : List.of(Declarations.HOUR_MILLIS, 1500L, 500L, 1000L)) {
            letter(delay).delay(delay).publish(channel, exchange, "");
        }
        channel.txCommit();

        for (long delay : List.of(500L, 1000L, 1500L)) {
            Delivery delivery = inbox.take();
            stopwatch.assertAtLeast(delay);
            assertThat(Letter.text(delivery)).isEqualTo(Long.toString(delay));
            assertThat(delivery.getProperties().getHeaders()).containsEntry("x-delay", -delay);
            assertThat(delivery.getEnvelope().getExchange()).isEqualTo(exchange);
        }
    }

    @Test
    void equalDelaysKeepThePublishOrder(Client client) throws Exception {
        String exchange = delayedExchange(client, "fanout");
        Inbox inbox = Inbox.consume(client.newChannel(), boundQueue(client, exchange, ""));
        List<String> bodies =
                IntStream.range(0, 3000).mapToObj(Integer::toString).toList();

        for (String body : bodies) {
            letter(body).delay(100).publish(client.channel(), exchange, "");
        }

        assertThat(inbox.take(bodies.size())).isEqualTo(bodies);
    }

    @Test
    void messageWithoutAPositiveDelayIsRoutedAtOnce(Client client) throws Exception {
        String exchange = delayedExchange(client, "fanout");
        String queue = boundQueue(client, exchange, "");

        letter("none").send(client, exchange, "");
        letter("zero").delay(0).send(client, exchange, "");
        letter("negative").delay(-Declarations.HOUR_MILLIS).send(client, exchange, "");
        letter("word").header("x-delay", "soon").send(client, exchange, "");
        letter("digits").header("x-delay", "3600000").send(client, exchange, "");

        assertThat(client.drain(queue)).containsExactly("none", "zero", "negative", "word");
    }

    @ParameterizedTest
    @CsvSource({
        "direct, eu.paid, hit",
        "topic, eu.*, hit",
        "headers, '', hit",
        "fanout, '', miss",
        "x-consistent-hash, 1, miss"
    })
    void dueMessageIsRoutedAsTheDelayedTypeSays(String type, String bindingKey, String first, Client client)
            throws Exception {
        String exchange = delayedExchange(client, type);
        String queue = client.queue();
        client.channel().queueBind(queue, exchange, bindingKey, Map.of("region", "eu"));

        letter("miss").delay(50).header("region", "us").send(client, exchange, "us.paid");
        letter("hit").delay(50).header("region", "eu").send(client, exchange, "eu.paid");

        assertThat(Inbox.consume(client.newChannel(), queue).take(1)).containsExactly(first);
    }

    @Test
    void bindingsCountAsTheyAreWhenTheMessageIsDue(Client client) throws Exception {
        String exchange = delayedExchange(client, "direct");
        String before = boundQueue(client, exchange, "key");
        String after = client.queue();

        letter("due").delay(3000).send(client, exchange, "key");
        client.channel().queueUnbind(before, exchange, "key");
        client.channel().queueBind(after, exchange, "key");

        client.awaitDepth(after, 1);
        assertThat(client.depth(before)).isZero();
    }

    @Test
    void blindKeysRouteWhenDueAndStayHidden(Client client) throws Exception {
        String exchange = delayedExchange(client, "direct");
        Inbox inbox = Inbox.consume(
                client.newChannel(),
                boundQueue(client, exchange, "to"),
                boundQueue(client, exchange, "copy"),
                boundQueue(client, exchange, "blind"));

        letter("memo")
                .delay(50)
                .header("CC", List.of("copy"))
                .header("BCC", List.of("blind"))
                .send(client, exchange, "to");

        assertThat(List.of(inbox.take(), inbox.take(), inbox.take()))
                .allSatisfy(
                        copy -> assertThat(copy.getProperties().getHeaders()).containsOnlyKeys("CC", "x-delay"));
    }

    @Test
    void timeToLiveStartsWhenTheMessageIsDue(Client client) throws Exception {
        String exchange = delayedExchange(client, "fanout");
        String dead = client.queue();
        client.channel().queueBind(declareQueue(client, deadLetteringTo(dead, Map.of())), exchange, "");
        var stopwatch = new Stopwatch();

        letter("late").delay(300).expiration(300).send(client, exchange, "");

        client.awaitDepth(dead, 1);
        stopwatch.assertAtLeast(600);
    }
}
