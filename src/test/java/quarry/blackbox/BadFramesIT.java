package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;
import static quarry.blackbox.Frames.BASIC_CLASS;
import static quarry.blackbox.Frames.NO_PROPERTIES;
import static quarry.blackbox.Frames.body;
import static quarry.blackbox.Frames.bytes;
import static quarry.blackbox.Frames.frame;
import static quarry.blackbox.Frames.header;
import static quarry.blackbox.Frames.int16;
import static quarry.blackbox.Frames.int32;
import static quarry.blackbox.Frames.join;
import static quarry.blackbox.Frames.method;
import static quarry.blackbox.Frames.methods;
import static quarry.blackbox.Frames.publishMethod;
import static quarry.blackbox.Frames.rawMethod;
import static quarry.blackbox.Frames.shortString;
import static quarry.blackbox.Frames.sized;
import static quarry.blackbox.Refusal.ofConnection;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.Basic;
import com.rabbitmq.client.AMQP.Queue;
import java.nio.ByteBuffer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A broken stream ends its own connection, with a reason, and costs nobody a message. */
@BlackBox
class BadFramesIT {
    private static final int MAX_NESTING = 32;
    private static final byte[] QOS = methods(new Basic.Qos.Builder().build());
    private static final byte[] PUBLISH = publishMethod(1, "nowhere");
    private static final byte[] HEADERS_FLAG = int16(0x2000);

    /** RabbitMQ's texts for these are Erlang terms, so only the code is compared. */
    static Stream<Arguments> malformed() {
        byte[] badEnd = QOS.clone();
        badEnd[badEnd.length - 1] = 0;
        return Stream.of(
                argumentSet("bad frame end", badEnd, 501),
                argumentSet("unknown frame type", frame(9, 1, bytes(1, 2, 3)), 501),
                argumentSet("oversized frame", join(bytes(AMQP.FRAME_BODY), int16(1), int32(200_000)), 501),
                argumentSet("frame of 4 GiB", join(bytes(AMQP.FRAME_METHOD), int16(1), int32(-1)), 501),
                argumentSet("empty method frame", frame(AMQP.FRAME_METHOD, 1, bytes()), 501),
                argumentSet("truncated method", rawMethod(1, 50, 10, int16(0), bytes(9, 'a', 'b')), 501),
                argumentSet(
                        "table longer than its frame",
                        declare(shortString(""), join(int32(999), shortString("k"), bytes('V'))),
                        501),
                argumentSet("table of 4 GiB", declare(shortString(""), int32(-1)), 501),
                argumentSet("name that is not UTF-8", declare(bytes(2, 'a', 0xFF), sized()), 501),
                argumentSet(
                        "truncated content header",
                        join(PUBLISH, frame(AMQP.FRAME_HEADER, 1, bytes(0, 60, 0, 0))),
                        501),
                argumentSet("content on channel 0", header(0, 1), 505),
                argumentSet("heartbeat on a channel", frame(AMQP.FRAME_HEARTBEAT, 1, bytes()), 505));
    }

    /** RabbitMQ accepts the deep tables, and meets the rest with an internal error or a dropped socket. */
    static Stream<Arguments> undecodable() {
        byte[] unknownType = sized(shortString("k"), bytes('?'));
        return Stream.of(
                argumentSet("unknown method", rawMethod(1, 60, 99)),
                argumentSet("unknown class", rawMethod(1, 999, 10)),
                argumentSet("truncated method on channel 0", rawMethod(0, 10, 50, bytes(0))),
                argumentSet("unknown field type in arguments", declare(shortString(""), unknownType)),
                argumentSet(
                        "truncated field in arguments",
                        declare(shortString(""), sized(shortString("k"), bytes('I', 0)))),
                argumentSet("unknown field type in headers", publishWith(HEADERS_FLAG, unknownType)),
                argumentSet("truncated properties", publishWith(int16(0x8000), bytes(9, 'a'))),
                argumentSet("bytes after the properties", publishWith(NO_PROPERTIES, bytes(1, 2))),
                argumentSet("arguments nested too deeply", declare(shortString(""), nestedTables(MAX_NESTING + 1))),
                argumentSet("headers nested too deeply", publishWith(HEADERS_FLAG, nestedTables(MAX_NESTING + 1))),
                argumentSet("a frame full of nested tables", publishWith(HEADERS_FLAG, nestedTables(10_000))),
                argumentSet("a frame full of nested arrays", publishWith(HEADERS_FLAG, nestedArrays(10_000))));
    }

    static Stream<Arguments> outOfPlace() {
        var channelOpen = new AMQP.Channel.Open.Builder().build();
        var declare = new Queue.Declare.Builder().build();
        String notOnChannelZero = "CHANNEL_ERROR - unexpected method in connection state running";
        Refusal methodExpected = unexpected("method frame, got non method frame", "0.0");
        Refusal headerExpected = unexpected("content header for class 60, got non content header frame", "60.40");
        Refusal bodyExpected = unexpected("content body, got non content body frame", "60.40");
        return Stream.of(
                argumentSet(
                        "method on an unopened channel",
                        method(5, declare),
                        ofConnection(504, "CHANNEL_ERROR - expected 'channel.open'", "50.10")),
                argumentSet(
                        "second channel.open",
                        methods(channelOpen),
                        ofConnection(504, "CHANNEL_ERROR - second 'channel.open' seen", "20.10")),
                argumentSet(
                        "queue method on channel 0", method(0, declare), ofConnection(504, notOnChannelZero, "50.10")),
                argumentSet(
                        "second connection.open",
                        method(0, new AMQP.Connection.Open.Builder().build()),
                        ofConnection(504, notOnChannelZero, "10.40")),
                argumentSet(
                        "connection method on a channel",
                        methods(new AMQP.Connection.Open.Builder().build()),
                        ofConnection(503, "COMMAND_INVALID - unimplemented method", "10.40")),
                argumentSet(
                        "method that only a broker sends",
                        methods(new Basic.QosOk.Builder().build()),
                        ofConnection(503, "COMMAND_INVALID - unimplemented method", "60.11")),
                argumentSet("header without a publish", header(1, 1), methodExpected),
                argumentSet("body without a publish", body(1, "x"), methodExpected),
                argumentSet("method in place of the header", join(PUBLISH, QOS), headerExpected),
                argumentSet("body in place of the header", join(PUBLISH, body(1, "x")), headerExpected),
                argumentSet("method in place of the body", join(PUBLISH, header(1, 2), QOS), bodyExpected),
                argumentSet("header in place of the body", join(PUBLISH, header(1, 2), header(1, 2)), bodyExpected),
                argumentSet(
                        "header of another class",
                        join(PUBLISH, header(1, 50, 0, NO_PROPERTIES)),
                        unexpected("content header for class 60, got one for class 50", "60.40")));
    }

    @ParameterizedTest
    @MethodSource("malformed")
    void malformedFrameIsRefusedWithRabbitMqsCode(byte[] input, int code, Client client) throws Exception {
        assertThat(refusalOf(input, client).code()).isEqualTo(code);
    }

    @QuarryOnly
    @ParameterizedTest
    @MethodSource("undecodable")
    void undecodableFrameIsAFrameError(byte[] input, Client client) throws Exception {
        assertThat(refusalOf(input, client).code()).isEqualTo(AMQP.FRAME_ERROR);
    }

    @ParameterizedTest
    @MethodSource("outOfPlace")
    void frameOutOfPlaceIsRefusedInRabbitMqsWords(byte[] input, Refusal expected, Client client) throws Exception {
        assertThat(refusalOf(input, client)).isEqualTo(expected);
    }

    @Test
    void bodyLongerThanAnnouncedIsRefused(Client client) throws Exception {
        // RabbitMQ notices only at the next frame.
        Refusal refusal = refusalOf(join(PUBLISH, header(1, 2), body(1, "xyz"), QOS), client);

        assertThat(refusal.code()).isIn(AMQP.UNEXPECTED_FRAME, AMQP.FRAME_ERROR);
    }

    @Test
    void headersNestedUpToTheLimitAreAccepted(Client client) throws Exception {
        String queue = client.queue();

        client.wire()
                .send(
                        publishMethod(1, queue),
                        header(1, BASIC_CLASS, 0, join(HEADERS_FLAG, nestedTables(MAX_NESTING))));

        client.awaitDepth(queue, 1);
    }

    @Test
    void refusedClientThatNeverAnswersStillGivesUpItsMessages(Client client) throws Exception {
        String queue = client.queue("held");
        Wire wire = client.wire();
        wire.get(queue);

        wire.send(body(1, "x"));

        client.awaitDepth(queue, 1);
    }

    /** Sends the input from a connection that holds a message, and sees that a bystander then receives it. */
    private static Refusal refusalOf(byte[] input, Client client) throws Exception {
        String queue = client.queue("held");
        Wire wire = client.wire();
        wire.get(queue);
        Inbox bystander = Inbox.consume(client.newChannel(), queue);

        wire.send(input);

        Refusal refusal = wire.awaitRefusal();
        assertThat(refusal.scope()).as("%s", refusal).isEqualTo(Refusal.Scope.CONNECTION);
        assertThat(wire.awaitEnd()).isEmpty();
        assertThat(bystander.take(1)).containsExactly("held again");
        return refusal;
    }

    private static Refusal unexpected(String what, String cause) {
        return ofConnection(505, "UNEXPECTED_FRAME - expected " + what + " instead", cause);
    }

    private static byte[] declare(byte[] name, byte[] arguments) {
        int exclusive = 4;
        return rawMethod(1, 50, 10, int16(0), name, bytes(exclusive), arguments);
    }

    private static byte[] publishWith(byte[] flags, byte[] properties) {
        return join(PUBLISH, header(1, BASIC_CLASS, 0, join(flags, properties)));
    }

    /** The outermost table counts as the first level. */
    private static byte[] nestedTables(int levels) {
        return nested(levels, join(shortString("k"), bytes('F')));
    }

    private static byte[] nestedArrays(int levels) {
        return sized(shortString("k"), bytes('A'), nested(levels, bytes('A')));
    }

    /** Each container holds only its length, the prefix of the next one, and that one. */
    private static byte[] nested(int levels, byte[] prefix) {
        int levelBytes = Integer.BYTES + prefix.length;
        ByteBuffer containers = ByteBuffer.allocate((levels - 1) * levelBytes + Integer.BYTES);
        for (int inner = levels - 1; inner > 0; inner--) {
            containers.putInt(inner * levelBytes).put(prefix);
        }
        return containers.putInt(0).array();
    }
}
