package quarry.blackbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static quarry.blackbox.Frames.bytes;
import static quarry.blackbox.Frames.join;
import static quarry.blackbox.Frames.method;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.Basic;
import com.rabbitmq.client.AMQP.Channel;
import com.rabbitmq.client.AMQP.Connection;
import com.rabbitmq.client.AMQP.Exchange;
import com.rabbitmq.client.AMQP.Queue;
import com.rabbitmq.client.AMQP.Tx;
import com.rabbitmq.client.Method;
import com.rabbitmq.client.impl.LongStringHelper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import quarry.amqp.Amqp;
import quarry.broker.Broker;
import quarry.broker.SessionFuzz;
import quarry.protocol.Protocol;

/** A part is a frame's type, its channel in one byte, and its payload. Type 0 stands for the protocol's header. */
public final class AmqpFuzz extends SessionFuzz {
    private static final byte[] CHANNEL_OPENED = method(1, new Channel.OpenOk.Builder().build());

    @Override
    protected Protocol protocol(Broker broker) {
        return new Amqp(broker);
    }

    @Override
    protected byte[] login(int options) {
        return join(handshake("PLAIN", "\0" + USER + "\0" + USER).stream()
                .filter(part -> part.length > 0)
                .map(this::frame)
                .toArray(byte[][]::new));
    }

    @Override
    protected boolean isWelcome(String answers) {
        return answers.endsWith(new String(CHANNEL_OPENED, ISO_8859_1));
    }

    @Override
    protected byte[] frame(byte[] part) {
        return part.length < 2 || part[0] == 0
                ? Frames.PROTOCOL_HEADER
                : Frames.frame(part[0], part[1], Arrays.copyOfRange(part, 2, part.length));
    }

    @Override
    protected byte[] goodbye() {
        return join(
                method(0, new Connection.Close.Builder().build()), method(0, new Connection.CloseOk.Builder().build()));
    }

    @Override
    public List<byte[]> seeds() {
        var seeds = new ArrayList<byte[]>();
        Stream.of(getting(), consuming(), routing(), transaction(), reply())
                .forEach(parts -> seeds.add(session(LOGGED_IN, parts)));
        Stream.<Map<String, Object>>of(
                        Map.of("x-max-priority", 3, "x-message-ttl", 1, "x-dead-letter-exchange", "amq.fanout"),
                        Map.of("x-queue-type", "quorum", "x-delivery-limit", 1, "x-single-active-consumer", true),
                        Map.of("x-max-length", 1, "x-overflow", "reject-publish", "x-expires", 50),
                        Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", "q"),
                        Map.of("x-delayed-retry-type", "all", "x-delayed-retry-min", 1, "x-consumer-timeout", 1),
                        Map.of("x-message-deduplication", true, "x-cache-ttl", 5, "x-max-length-bytes", 99))
                .forEach(arguments -> seeds.add(session(LOGGED_IN, rejecting(arguments))));
        seeds.add(unframed(LOGGED_IN, getting()));
        seeds.add(session(0, handshake("PLAIN", "\0guest\0guest")));
        seeds.add(session(0, handshake("AMQPLAIN", "\5LOGINS\0\0\0\5guest\bPASSWORDS\0\0\0\5guest")));
        seeds.add(unframed(0, handshake("EXTERNAL", "")));
        return seeds;
    }

    private static List<byte[]> handshake(String mechanism, String response) {
        Map<String, Object> capabilities = Map.of("consumer_cancel_notify", true);
        return parts(
                bytes(0),
                on(
                        0,
                        new Connection.StartOk.Builder()
                                .clientProperties(Map.of("capabilities", capabilities))
                                .mechanism(mechanism)
                                .response(LongStringHelper.asLongString(response))
                                .build()),
                on(
                        0,
                        new Connection.TuneOk.Builder()
                                .channelMax(9)
                                .frameMax(Wire.FRAME_MAX)
                                .build()),
                on(0, new Connection.Open.Builder().virtualHost("/").build()),
                new Channel.Open.Builder().build(),
                PAUSE);
    }

    private static List<byte[]> getting() {
        return parts(
                new Queue.Declare.Builder().queue("q").durable().build(),
                message("", "q"),
                new Basic.Get.Builder().queue("q").build(),
                new Basic.Ack.Builder().deliveryTag(1).build(),
                bytes(AMQP.FRAME_HEARTBEAT, 0),
                new Queue.Purge.Builder().queue("q").build(),
                PAUSE);
    }

    private static List<byte[]> consuming() {
        return parts(
                new AMQP.Confirm.Select.Builder().build(),
                new Queue.Declare.Builder().exclusive().build(),
                new Queue.Bind.Builder().exchange("amq.topic").routingKey("*.#").build(),
                new Basic.Qos.Builder().prefetchCount(2).build(),
                new Basic.Consume.Builder()
                        .consumerTag("c")
                        .arguments(Map.of("x-priority", 1))
                        .build(),
                message("amq.topic", "a.b"),
                PAUSE,
                new Basic.Nack.Builder().multiple().requeue().build(),
                new Basic.Recover.Builder().requeue().build(),
                new Channel.Flow.Builder().active().build(),
                new Basic.Cancel.Builder().consumerTag("c").build(),
                new Channel.Close.Builder().build());
    }

    private static List<byte[]> routing() {
        return parts(
                exchange("d", "x-delayed-message", Map.of("x-delayed-type", "topic")),
                exchange("h", "headers", Map.of("alternate-exchange", "c")),
                exchange("c", "x-consistent-hash", Map.of("hash-header", "n")),
                new Exchange.Bind.Builder()
                        .source("d")
                        .destination("h")
                        .routingKey("#")
                        .build(),
                new Queue.Declare.Builder().exclusive().build(),
                new Queue.Bind.Builder().exchange("c").routingKey("2").build(),
                new Queue.Bind.Builder()
                        .exchange("h")
                        .arguments(new TreeMap<>(Map.of("x-match", "any", "n", 1.5)))
                        .build(),
                message("d", "k"),
                message("c", "k"),
                PAUSE,
                new Queue.Unbind.Builder().exchange("c").routingKey("2").build(),
                new Exchange.Unbind.Builder()
                        .source("d")
                        .destination("h")
                        .routingKey("#")
                        .build(),
                new Exchange.Delete.Builder().exchange("d").build());
    }

    private static List<byte[]> transaction() {
        return parts(
                new Queue.Declare.Builder().queue("q").durable().build(),
                new Tx.Select.Builder().build(),
                message("", "q"),
                new Tx.Commit.Builder().build(),
                new Basic.Get.Builder().queue("q").build(),
                new Basic.Reject.Builder().deliveryTag(1).build(),
                new Tx.Rollback.Builder().build(),
                on(
                        0,
                        new Connection.UpdateSecret.Builder()
                                .newSecret(LongStringHelper.asLongString("s"))
                                .reason("r")
                                .build()));
    }

    private static List<byte[]> reply() {
        return parts(
                new Basic.Consume.Builder()
                        .queue("amq.rabbitmq.reply-to")
                        .noAck()
                        .build(),
                content(
                        "",
                        "amq.rabbitmq.reply-to.a.b",
                        new AMQP.BasicProperties.Builder().replyTo("amq.rabbitmq.reply-to")));
    }

    private static List<byte[]> rejecting(Map<String, Object> arguments) {
        return parts(
                new Queue.Delete.Builder().queue("r").build(),
                new Queue.Declare.Builder()
                        .queue("r")
                        .durable()
                        .arguments(new TreeMap<>(arguments))
                        .build(),
                message("", "r"),
                new Basic.Get.Builder().queue("r").build(),
                new Basic.Reject.Builder().deliveryTag(1).build(),
                PAUSE);
    }

    private static Method exchange(String name, String type, Map<String, Object> arguments) {
        return new Exchange.Declare.Builder()
                .exchange(name)
                .type(type)
                .arguments(arguments)
                .build();
    }

    private static List<byte[]> message(String exchange, String key) {
        Map<String, Object> headers = Map.of(
                "CC", List.of("q"),
                "BCC", List.of("b"),
                "n", new BigDecimal("1.5"),
                "x-delay", 1,
                "x-death", List.of(Map.of("count", 1L)));
        return content(
                exchange,
                key,
                new AMQP.BasicProperties.Builder()
                        .headers(new TreeMap<>(headers))
                        .deliveryMode(2)
                        .priority(1)
                        .expiration("60000")
                        .messageId("m")
                        .userId(USER));
    }

    private static List<byte[]> content(String exchange, String key, AMQP.BasicProperties.Builder properties) {
        try {
            return parts(
                    new Basic.Publish.Builder()
                            .exchange(exchange)
                            .routingKey(key)
                            .mandatory()
                            .build(),
                    join(
                            bytes(AMQP.FRAME_HEADER, 1),
                            properties.build().toFrame(1, ECHO.length()).getPayload()),
                    join(bytes(AMQP.FRAME_BODY, 1), ECHO.getBytes(ISO_8859_1)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Of parts, lists of parts, and methods for channel 1. */
    private static List<byte[]> parts(Object... items) {
        return Stream.of(items)
                .<Object>flatMap(item -> item instanceof List<?> list ? list.stream() : Stream.of(item))
                .map(item -> item instanceof Method method ? on(1, method) : (byte[]) item)
                .toList();
    }

    private static byte[] on(int channel, Method method) {
        byte[] frame = method(channel, method);
        return join(bytes(AMQP.FRAME_METHOD, channel), Arrays.copyOfRange(frame, 7, frame.length - 1));
    }
}
