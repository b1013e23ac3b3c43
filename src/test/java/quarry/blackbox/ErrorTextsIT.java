package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;
import static quarry.blackbox.Frames.bytes;
import static quarry.blackbox.Frames.header;
import static quarry.blackbox.Frames.methods;
import static quarry.blackbox.Refusal.ofChannel;
import static quarry.blackbox.Refusal.ofConnection;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.Basic;
import com.rabbitmq.client.AMQP.Exchange;
import com.rabbitmq.client.AMQP.Queue;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Method;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Clients and frameworks match on RabbitMQ's error texts, so ours are the same to the letter. */
@BlackBox
class ErrorTextsIT {
    private static final String QUEUE = "error-texts-queue";
    private static final String EXCHANGE = "error-texts-exchange";
    private static final String MISSING = "error-texts-missing";
    private static final String THE_QUEUE = "queue '" + QUEUE + "' in vhost '/'";
    private static final String THE_EXCHANGE = "exchange '" + EXCHANGE + "' in vhost '/'";

    private static final Method DECLARE_QUEUE = queue().build();
    private static final Method DECLARE_EXCHANGE = exchange().build();
    private static final Method GET = new Basic.Get.Builder().queue(QUEUE).build();

    @AfterEach
    void deleteTheFixtures(Client client) throws Exception {
        Channel channel = client.connect().createChannel();
        channel.queueDelete(QUEUE);
        channel.exchangeDelete(EXCHANGE);
    }

    static Stream<Arguments> notFound() {
        String noQueue = "no queue '" + MISSING + "' in vhost '/'";
        String noExchange = "no exchange '" + MISSING + "' in vhost '/'";
        String longName = "n".repeat(255);
        return Stream.of(
                refused(noQueue, queue().queue(MISSING).passive().build()),
                refused(noQueue, new Basic.Get.Builder().queue(MISSING).build()),
                refused(noQueue, consume().queue(MISSING).build()),
                refused(noQueue, new Queue.Purge.Builder().queue(MISSING).build()),
                refused(noQueue, DECLARE_EXCHANGE, bind().queue(MISSING).build()),
                refused(noExchange, exchange().exchange(MISSING).passive().build()),
                refused(noExchange, DECLARE_QUEUE, bind().exchange(MISSING).build()),
                refused(
                        noExchange,
                        new Exchange.Bind.Builder()
                                .source(MISSING)
                                .destination("amq.direct")
                                .build()),
                refused(
                        noExchange,
                        new Exchange.Bind.Builder()
                                .source("amq.direct")
                                .destination(MISSING)
                                .build()),
                refused(
                        noExchange,
                        new Basic.Publish.Builder().exchange(MISSING).build()),
                refused(
                        "no previously declared queue",
                        new Basic.Get.Builder().queue("").build()),
                refused(
                        "no queue '" + "n".repeat(230) + "...",
                        queue().queue(longName).passive().build()));
    }

    static Stream<Arguments> accessRefused() {
        String onDefault = "operation not permitted on the default exchange";
        String inExclusiveUse = THE_QUEUE + " in exclusive use";
        return Stream.of(
                refused(
                        "queue name 'amq.mine' contains reserved prefix 'amq.*'",
                        queue().queue("amq.mine").build()),
                refused(
                        "exchange name 'amq.mine' contains reserved prefix 'amq.*'",
                        exchange().exchange("amq.mine").build()),
                refused(
                        "deletion of system exchange 'amq.direct' in vhost '/' not allowed",
                        new Exchange.Delete.Builder().exchange("amq.direct").build()),
                refused(onDefault, exchange().exchange("").build()),
                refused(onDefault, new Exchange.Delete.Builder().exchange("").build()),
                refused(onDefault, DECLARE_QUEUE, bind().exchange("").build()),
                refused(
                        onDefault,
                        new Exchange.Bind.Builder()
                                .source("amq.direct")
                                .destination("")
                                .build()),
                refused(
                        "cannot publish to internal " + THE_EXCHANGE,
                        exchange().internal().build(),
                        new Basic.Publish.Builder().exchange(EXCHANGE).build()),
                refused(
                        inExclusiveUse,
                        DECLARE_QUEUE,
                        consume().build(),
                        consume().exclusive().build()),
                refused(
                        inExclusiveUse,
                        DECLARE_QUEUE,
                        consume().exclusive().build(),
                        consume().build()));
    }

    static Stream<Arguments> preconditionFailed() {
        Method publish = new Basic.Publish.Builder().routingKey(QUEUE).build();
        Method ack = new Basic.Ack.Builder().deliveryTag(1).build();
        String unknownTag = "unknown delivery tag 7";
        return Stream.of(
                refused("unknown exchange type 'odd'", exchange().type("odd").build()),
                refused(
                        THE_QUEUE + " in use",
                        DECLARE_QUEUE,
                        consume().build(),
                        new Queue.Delete.Builder().queue(QUEUE).ifUnused().build()),
                refused(
                        THE_QUEUE + " not empty",
                        DECLARE_QUEUE,
                        publish,
                        new Queue.Delete.Builder().queue(QUEUE).ifEmpty().build()),
                refused(
                        THE_EXCHANGE + " in use",
                        DECLARE_QUEUE,
                        DECLARE_EXCHANGE,
                        bind().build(),
                        new Exchange.Delete.Builder()
                                .exchange(EXCHANGE)
                                .ifUnused()
                                .build()),
                refused(unknownTag, new Basic.Ack.Builder().deliveryTag(7).build()),
                refused(unknownTag, new Basic.Nack.Builder().deliveryTag(7).build()),
                refused(unknownTag, new Basic.Reject.Builder().deliveryTag(7).build()),
                refused(
                        unknownTag,
                        DECLARE_QUEUE,
                        publish,
                        GET,
                        new Basic.Ack.Builder().deliveryTag(7).multiple().build()),
                refused("unknown delivery tag 1", DECLARE_QUEUE, publish, GET, ack, ack));
    }

    static Stream<Arguments> inequivalent() {
        Method withTtl = queue().arguments(Map.of("x-message-ttl", 1000)).build();
        String ttl = "'x-message-ttl' for " + THE_QUEUE + ": received ";
        String turnedOn = ": received 'true' but current is 'false'";
        return Stream.of(
                refused(
                        "'durable' for " + THE_QUEUE + ": received 'false' but current is 'true'",
                        DECLARE_QUEUE,
                        queue().durable(false).build()),
                refused(
                        "'auto_delete' for " + THE_QUEUE + turnedOn,
                        DECLARE_QUEUE,
                        queue().autoDelete().build()),
                refused(ttl + "the value '1000' of type 'signedint' but current is none", DECLARE_QUEUE, withTtl),
                refused(ttl + "none but current is the value '1000' of type 'signedint'", withTtl, DECLARE_QUEUE),
                refused(
                        ttl + "'2000' but current is '1000'",
                        withTtl,
                        queue().arguments(Map.of("x-message-ttl", 2000L)).build()),
                refused(
                        "'type' for " + THE_EXCHANGE + ": received 'topic' but current is 'direct'",
                        DECLARE_EXCHANGE,
                        exchange().type("topic").build()),
                refused(
                        "'durable' for " + THE_EXCHANGE + turnedOn,
                        DECLARE_EXCHANGE,
                        exchange().durable().build()),
                refused(
                        "'auto_delete' for " + THE_EXCHANGE + turnedOn,
                        DECLARE_EXCHANGE,
                        exchange().autoDelete().build()),
                refused(
                        "'internal' for " + THE_EXCHANGE + turnedOn,
                        DECLARE_EXCHANGE,
                        exchange().internal().build()),
                refused(
                        "'alternate-exchange' for " + THE_EXCHANGE
                                + ": received the value 'other' of type 'longstr' but current is none",
                        DECLARE_EXCHANGE,
                        exchange()
                                .arguments(Map.of("alternate-exchange", "other"))
                                .build()));
    }

    static Stream<Arguments> notImplemented() {
        return Stream.of(
                refused(
                        "active=false",
                        new AMQP.Channel.Flow.Builder().active(false).build()),
                refused(
                        "requeue=false",
                        new Basic.Recover.Builder().requeue(false).build()),
                refused(
                        "immediate=true",
                        new Basic.Publish.Builder().immediate().build()),
                refused(
                        "prefetch_size!=0 (5)",
                        new Basic.Qos.Builder().prefetchSize(5).build()));
    }

    @ParameterizedTest
    @MethodSource
    void notFound(String text, List<Method> script, Client client) throws Exception {
        assertThat(play(script, client)).isEqualTo(ofChannel(404, "NOT_FOUND - " + text, lastOf(script)));
    }

    @ParameterizedTest
    @MethodSource
    void accessRefused(String text, List<Method> script, Client client) throws Exception {
        assertThat(play(script, client)).isEqualTo(ofChannel(403, "ACCESS_REFUSED - " + text, lastOf(script)));
    }

    @ParameterizedTest
    @MethodSource
    void preconditionFailed(String text, List<Method> script, Client client) throws Exception {
        assertThat(play(script, client)).isEqualTo(ofChannel(406, "PRECONDITION_FAILED - " + text, lastOf(script)));
    }

    @ParameterizedTest
    @MethodSource
    void inequivalent(String text, List<Method> script, Client client) throws Exception {
        preconditionFailed("inequivalent arg " + text, script, client);
    }

    @ParameterizedTest
    @MethodSource
    void notImplemented(String text, List<Method> script, Client client) throws Exception {
        assertThat(play(script, client)).isEqualTo(ofConnection(540, "NOT_IMPLEMENTED - " + text, lastOf(script)));
    }

    @Test
    void reusedConsumerTagIsNamed(Client client) throws Exception {
        Method consume = consume().consumerTag("twice").build();

        assertThat(play(List.of(DECLARE_QUEUE, consume, consume), client))
                .isEqualTo(ofConnection(530, "NOT_ALLOWED - attempt to reuse consumer tag 'twice'", "60.20"));
    }

    @Test
    void exclusiveQueueIsLockedToOtherConnections(Client client) throws Exception {
        String locked = client.channel().queueDeclare().getQueue();
        String text = "RESOURCE_LOCKED - cannot obtain exclusive access to locked queue '" + locked + "' in vhost '/'."
                + " It could be originally declared on another connection or the exclusive property value does not match"
                + " that of the original declaration.";

        for (Method attempt : List.of(
                queue().queue(locked).passive().build(),
                bind().queue(locked).exchange("amq.direct").build(),
                consume().queue(locked).build(),
                new Basic.Get.Builder().queue(locked).build(),
                new Queue.Purge.Builder().queue(locked).build(),
                new Queue.Delete.Builder().queue(locked).build())) {
            List<Method> script = List.of(attempt);
            assertThat(play(script, client)).isEqualTo(ofChannel(405, text, lastOf(script)));
        }
    }

    /** The last method of the script is the one that the broker should refuse. */
    private static Arguments refused(String text, Method... script) {
        return argumentSet(script[script.length - 1].protocolMethodName() + ": " + text, text, List.of(script));
    }

    private static Refusal play(List<Method> script, Client client) throws IOException {
        Wire wire = client.wire();
        for (Method step : script) {
            wire.send(methods(step), step instanceof Basic.Publish ? header(1, 0) : bytes());
        }
        return wire.awaitRefusal();
    }

    private static String lastOf(List<Method> script) {
        Method last = script.get(script.size() - 1);
        return last.protocolClassId() + "." + last.protocolMethodId();
    }

    private static Queue.Declare.Builder queue() {
        return new Queue.Declare.Builder().queue(QUEUE).durable();
    }

    private static Exchange.Declare.Builder exchange() {
        return new Exchange.Declare.Builder().exchange(EXCHANGE).type("direct");
    }

    private static Queue.Bind.Builder bind() {
        return new Queue.Bind.Builder().queue(QUEUE).exchange(EXCHANGE);
    }

    private static Basic.Consume.Builder consume() {
        return new Basic.Consume.Builder().queue(QUEUE);
    }
}
