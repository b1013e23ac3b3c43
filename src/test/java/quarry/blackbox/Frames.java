package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.Basic;
import com.rabbitmq.client.Method;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds frames, well-formed or not. Methods are encoded by RabbitMQ's client, never by the code under test. */
final class Frames {
    static final byte[] PROTOCOL_HEADER = bytes('A', 'M', 'Q', 'P', 0, 0, 9, 1);
    static final byte[] HEARTBEAT = frame(AMQP.FRAME_HEARTBEAT, 0, bytes());
    static final byte[] NO_PROPERTIES = bytes(0, 0);
    static final int BASIC_CLASS = 60;

    private Frames() {}

    static byte[] frame(int type, int channel, byte[] payload) {
        return join(bytes(type), int16(channel), sized(payload), bytes(AMQP.FRAME_END));
    }

    static byte[] method(int channel, Method method) {
        try {
            return frame(
                    AMQP.FRAME_METHOD,
                    channel,
                    ((com.rabbitmq.client.impl.Method) method).toFrame(channel).getPayload());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Methods on channel 1, one after the other. */
    static byte[] methods(Method... methods) {
        return join(Stream.of(methods).map(method -> method(1, method)).toArray(byte[][]::new));
    }

    static byte[] rawMethod(int channel, int classId, int methodId, byte[]... fields) {
        return frame(AMQP.FRAME_METHOD, channel, join(int16(classId), int16(methodId), join(fields)));
    }

    static byte[] header(int channel, long bodySize) {
        return header(channel, BASIC_CLASS, bodySize, NO_PROPERTIES);
    }

    static byte[] header(int channel, int classId, long bodySize, byte[] properties) {
        return frame(
                AMQP.FRAME_HEADER,
                channel,
                join(int16(classId), int16(0), int32((int) (bodySize >> 32)), int32((int) bodySize), properties));
    }

    static byte[] body(int channel, String text) {
        return frame(AMQP.FRAME_BODY, channel, text.getBytes(UTF_8));
    }

    /** The method alone, for the default exchange. */
    static byte[] publishMethod(int channel, String queue) {
        return method(channel, new Basic.Publish.Builder().routingKey(queue).build());
    }

    /** A whole message on channel 1. */
    static byte[] publish(String exchange, String routingKey, String text) {
        return join(
                methods(new Basic.Publish.Builder()
                        .exchange(exchange)
                        .routingKey(routingKey)
                        .build()),
                header(1, text.getBytes(UTF_8).length),
                body(1, text));
    }

    static byte[] shortString(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        return join(bytes(encoded.length), encoded);
    }

    /** A long string, a table or an array: the content behind its length. */
    static byte[] sized(byte[]... content) {
        byte[] joined = join(content);
        return join(int32(joined.length), joined);
    }

    static byte[] int16(int value) {
        return bytes(value >> 8, value);
    }

    static byte[] int32(int value) {
        return join(int16(value >> 16), int16(value));
    }

    static byte[] bytes(int... values) {
        var out = new ByteArrayOutputStream();
        IntStream.of(values).forEach(out::write);
        return out.toByteArray();
    }

    static byte[] join(byte[]... parts) {
        var out = new ByteArrayOutputStream();
        Stream.of(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
