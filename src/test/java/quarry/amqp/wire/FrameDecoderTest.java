package quarry.amqp.wire;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static quarry.Seeds.bytes;
import static quarry.Seeds.oneOf;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import quarry.Seeds;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.Messages;

@SuppressWarnings("ByteBufferBackingArray") // A payload wraps a whole array.
class FrameDecoderTest {
    private static final int MAX_FRAME_BYTES = Frame.MIN_SIZE_BYTES;

    private record Plain(int type, int channel, ByteBuffer payload) {}

    @Test
    void findsTheSameFramesWhereverTheInputIsCut() {
        Seeds.check(300, random -> {
            List<Plain> frames = someFrames(random);

            assertThat(decode(random, encode(frames))).isEqualTo(frames);
        });
    }

    @Test
    void garbageGivesNothingWorseThanAFrameError() {
        Seeds.check(1000, random -> {
            byte[] stream = encode(someFrames(random));
            for (int i = 0; i < 3; i++) {
                stream[random.nextInt(Math.min(stream.length, 60))] = (byte) random.nextInt();
            }

            Throwable failure = catchThrowable(() -> decode(random, stream));

            if (failure != null) {
                assertThat(failure).isInstanceOf(BrokerException.class).hasMessageStartingWith("FRAME_ERROR");
            }
        });
    }

    @Test
    void anOversizedFrameIsRefusedBeforeItsPayloadArrives() {
        byte[] prefix = new ByteWriter()
                .writeOctet(Frame.BODY)
                .writeShort(1)
                .writeInt(-1)
                .finish();

        assertThatThrownBy(() -> decode(new Random(0), prefix)).hasMessageContaining("frame_too_large,4294967295");
    }

    @Test
    void aWrittenBodyIsSplitIntoFramesThatFitAndAddUpToIt() {
        Seeds.check(100, random -> {
            int fullPayload = MAX_FRAME_BYTES - Frame.OVERHEAD_BYTES;
            byte[] body = new byte[Math.max(0, fullPayload * random.nextInt(3) + random.nextInt(-1, 2))];
            random.nextBytes(body);
            FrameWriter writer = new FrameWriter(MAX_FRAME_BYTES);
            writer.writeContent(9, Messages.of(true, 0, body, 0));

            List<Plain> frames = decode(random, writer.bytes().finish());

            assertThat(frames.remove(0).payload.getLong(Integer.BYTES)).isEqualTo(body.length);
            ByteWriter joined = new ByteWriter();
            for (Plain frame : frames) {
                assertThat(frame.payload.remaining()).isBetween(1, fullPayload);
                joined.writeBytes(frame.payload.array());
            }
            assertThat(joined.finish()).isEqualTo(body);
        });
    }

    private static List<Plain> someFrames(Random random) {
        List<Plain> frames = new ArrayList<>();
        for (int count = 1 + random.nextInt(10); count > 0; count--) {
            byte[] payload = bytes(random, oneOf(random, 0, 20, 20, MAX_FRAME_BYTES));
            frames.add(new Plain(random.nextInt(256), random.nextInt(65_536), ByteBuffer.wrap(payload)));
        }
        return frames;
    }

    private static byte[] encode(List<Plain> frames) {
        ByteWriter stream = new ByteWriter();
        for (Plain frame : frames) {
            stream.writeOctet(frame.type)
                    .writeShort(frame.channel)
                    .writeLongString(frame.payload.array())
                    .writeOctet(Frame.END);
        }
        return stream.finish();
    }

    /** Feeds the stream in random pieces, and now and then puts a frame back or shrinks the buffer. */
    private static List<Plain> decode(Random random, byte[] stream) {
        FrameDecoder decoder = new FrameDecoder(MAX_FRAME_BYTES);
        List<Plain> frames = new ArrayList<>();
        int maxPiece = oneOf(random, 1, 10, 10_000);
        for (int offset = 0; offset < stream.length; ) {
            int length = Math.min(1 + random.nextInt(maxPiece), stream.length - offset);
            decoder.append(ByteBuffer.wrap(stream, offset, length));
            offset += length;
            while (decoder.next()) {
                if (offset < stream.length && random.nextInt(5) == 0) {
                    decoder.unread();
                    break;
                }
                ByteReader payload = decoder.payload();
                frames.add(new Plain(
                        decoder.type(), decoder.channel(), ByteBuffer.wrap(payload.readBytes(payload.remaining()))));
            }
            if (random.nextInt(50) == 0) {
                decoder.shrink();
            }
        }
        return frames;
    }
}
