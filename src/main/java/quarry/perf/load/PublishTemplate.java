package quarry.perf.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.function.LongUnaryOperator;
import quarry.amqp.wire.Frame;
import quarry.amqp.wire.FrameWriter;
import quarry.amqp.wire.Method;
import quarry.message.ByteWriter;

/** A lane's method and header frames, encoded once and then copied and patched for each message. */
final class PublishTemplate implements Dialect.Template {
    private static final byte[] HEX_DIGITS = "0123456789abcdef".getBytes(ISO_8859_1);

    private record Patch(int offset, int digits, LongUnaryOperator valueOfId) {
        void apply(byte[] bytes, int start, long id) {
            long value = valueOfId.applyAsLong(id);
            for (int i = digits - 1; i >= 0; i--, value >>>= 4) {
                bytes[start + offset + i] = HEX_DIGITS[(int) value & 0xF];
            }
        }
    }

    private final Lane lane;
    private final Bodies bodies;
    private final int channel;
    private final int maxPayloadBytes;
    private final byte[] frames;
    private final Patch[] patches;

    PublishTemplate(Lane lane, Envelope envelope, Bodies bodies, int channel, int maxPayloadBytes) {
        this.channel = channel;
        this.lane = lane;
        this.bodies = bodies;
        this.maxPayloadBytes = maxPayloadBytes;

        FrameWriter writer = new FrameWriter(maxPayloadBytes + Frame.OVERHEAD_BYTES);
        ByteWriter out = writer.startMethod(channel, Method.BASIC_PUBLISH);
        envelope.writeAddress(out.writeShort(0));
        out.writeBit(false);
        writer.endFrame();
        ByteWriter properties = new ByteWriter();
        envelope.writeProperties(properties);
        ContentFrames.writeHeader(out, channel, bodies.size(), properties.finish());
        frames = out.finish();

        String text = new String(frames, ISO_8859_1);
        patches = envelope.variables().stream()
                .map(variable -> new Patch(
                        text.indexOf(variable.placeholder()),
                        variable.placeholder().length(),
                        variable.valueOfId()))
                .toArray(Patch[]::new);
    }

    @Override
    public void write(ByteWriter out, long sequence, long plannedNanos) {
        long id = Bodies.id(lane.id, sequence);
        int start = out.size();
        out.writeBytes(frames);
        for (Patch patch : patches) {
            patch.apply(out.array(), start, id);
        }
        if (bodies.size() == 0) {
            return;
        }
        int slice = bodies.sliceOf(id, plannedNanos);
        int written = 0;
        do {
            int length = Math.min(maxPayloadBytes, bodies.size() - written);
            int payload = ContentFrames.reserve(out, channel, Frame.BODY, length);
            bodies.copy(slice + written, out.array(), payload, length);
            written += length;
        } while (written < bodies.size());
        bodies.stamp(out.array(), start + frames.length + Frame.PREFIX_BYTES, id, plannedNanos);
    }
}
