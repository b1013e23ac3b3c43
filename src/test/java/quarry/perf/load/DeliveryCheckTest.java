package quarry.perf.load;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import quarry.amqp.wire.Frame;
import quarry.amqp.wire.FrameDecoder;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.perf.client.RunFailure;

class DeliveryCheckTest {
    private static final int SIZE = 100;
    private static final int MAX_PAYLOAD_BYTES = 40;
    private static final Bodies BODIES = new Bodies(SIZE, true);

    private final Lane lane = new Lane(0, 0, List.of(0));
    private final Lane otherLane = new Lane(1, 1, List.of(1));
    private final List<Long> plannedTimes = new ArrayList<>();
    private final DeliveryCheck check =
            new DeliveryCheck(BODIES, List.of(lane, otherLane), each -> each.queues, plannedTimes::add);
    private final DeliveryCheck.Reader consumer = check.new Reader(0);
    private final DeliveryCheck.Reader colleague = check.new Reader(0);
    private final byte[] first = publish(BODIES, lane, 111);
    private final byte[] second = publish(BODIES, lane, 222);

    @Test
    void intactMessagesPassWithTheirPlannedTimes() {
        deliver(consumer, first);
        deliver(consumer, second);
        check.requireComplete("over");
        assertEquals(List.of(111L, 222L), plannedTimes);
    }

    @Test
    void consumersOfOneQueueMayOvertakeEachOther() {
        deliver(colleague, second);
        deliver(consumer, first);
        check.requireComplete("over");
        assertEquals(2, check.deliveredFrom(0));
    }

    @Test
    void anyFlippedBitIsDamage() {
        for (int bit = 0; bit < SIZE * Byte.SIZE; bit++) {
            byte[] damaged = first.clone();
            damaged[bit / Byte.SIZE] ^= (byte) (1 << bit % Byte.SIZE);
            assertFails("damaged", () -> deliver(check.new Reader(0), damaged));
        }
    }

    @Test
    void aWrongSizeIsDamage() {
        assertFails("99 bytes instead of 100", () -> consumer.begin(SIZE - 1));
    }

    @Test
    void aMissingFrameIsDamage() {
        consumer.begin(SIZE);
        assertFalse(consumer.read(new ByteReader(first, 0, MAX_PAYLOAD_BYTES)));
        assertFails("ends 60 bytes early", () -> deliver(consumer, second));
    }

    @Test
    void aLostMessageIsNamed() {
        deliver(consumer, second);
        assertFails("missing deliveries: 1, such as message 0 of lane 0", () -> check.requireComplete("over"));
    }

    @Test
    void aLostLastMessageIsNamed() {
        deliver(consumer, first);
        assertFails("missing deliveries: 1, such as message 1 of lane 0", () -> check.requireComplete("over"));
    }

    @Test
    void aDuplicateIsCaughtEvenAtAnotherConsumer() {
        deliver(consumer, second);
        assertFails("duplicate", () -> deliver(consumer, second));
        assertFails("duplicate", () -> deliver(colleague, second));
    }

    @Test
    void reorderingIsCaught() {
        deliver(consumer, second);
        assertFails("message 0 of lane 0 (producer 0) arrived after message 1", () -> deliver(consumer, first));
    }

    @Test
    void aMessageForAnotherQueueIsMisrouted() {
        assertFails("misrouted", () -> deliver(consumer, publish(BODIES, otherLane, 0)));
    }

    @Test
    void consecutiveSmallBodiesDoNotCompress() {
        Bodies small = new Bodies(16, false);
        ByteWriter all = new ByteWriter();
        for (int i = 0; i < 4096; i++) {
            all.writeBytes(publish(small, lane, 0));
        }
        Deflater deflater = new Deflater();
        deflater.setInput(all.array(), 0, all.size());
        deflater.finish();
        assertTrue(deflater.deflate(new byte[2 * all.size()]) >= all.size() * 0.99);
    }

    /** Returns the body as a broker would read it from the frames. */
    private static byte[] publish(Bodies bodies, Lane lane, long plannedNanos) {
        ByteWriter frames = new ByteWriter();
        new PublishTemplate(lane, new Envelope(""), bodies, 1, MAX_PAYLOAD_BYTES)
                .write(frames, lane.published++, plannedNanos);
        FrameDecoder decoder = new FrameDecoder(MAX_PAYLOAD_BYTES);
        decoder.append(ByteBuffer.wrap(frames.finish()));
        ByteWriter body = new ByteWriter();
        while (decoder.next()) {
            if (decoder.type() == Frame.BODY) {
                body.writeBytes(decoder.payload().readBytes(decoder.payload().remaining()));
            }
        }
        return body.finish();
    }

    private static void deliver(DeliveryCheck.Reader reader, byte[] body) {
        reader.begin(body.length);
        assertFalse(reader.read(new ByteReader(body, 0, 33)));
        assertTrue(reader.read(new ByteReader(body, 33, body.length)));
    }

    private static void assertFails(String expected, Executable step) {
        String message = assertThrows(RunFailure.class, step).getMessage();
        assertTrue(message.contains(expected), message);
    }
}
