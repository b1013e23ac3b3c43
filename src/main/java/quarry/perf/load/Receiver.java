package quarry.perf.load;

import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.amqp.wire.Method;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.message.Property;
import quarry.perf.client.Channel;
import quarry.perf.client.RunFailure;

/** An AMQP consumer. */
final class Receiver implements Dialect.Subscriber, Channel.Deliveries {
    private static final int NO_ACK = 2;
    private static final String TAG = "perf";

    /** A prime above any batch, so that steps of this size visit each of its deliveries once. */
    private static final long SHUFFLE_STRIDE = Integer.MAX_VALUE;

    private final Channel channel;
    private final String queue;
    private final DeliveryCheck.Reader check;
    private final int ackEvery;
    private final boolean shufflesAcks;
    private final byte @Nullable [] expectedHeaders;
    private final Consumer<ByteWriter> getArguments;
    private long deliveryTag;
    private int unacknowledged;

    /** With an {@code ackEvery} of 0, the broker expects no acknowledgements. */
    Receiver(Channel channel, String queue, DeliveryCheck.Reader check, Scenario scenario, int ackEvery) {
        this.channel = channel;
        this.queue = queue;
        this.check = check;
        this.ackEvery = ackEvery;
        shufflesAcks = scenario.shufflingAcks;
        expectedHeaders = scenario.headers == 0
                ? null
                : new ByteWriter()
                        .writeTable(new Feature.RichHeaders(scenario.headers).table())
                        .finish();
        byte[] encoded = new ByteWriter()
                .writeShort(0)
                .writeText(queue)
                .writeBit(ackEvery == 0)
                .finish();
        getArguments = out -> out.writeBytes(encoded);
    }

    @Override
    public void subscribe(int prefetch) {
        if (prefetch > 0) {
            channel.request(
                    Method.BASIC_QOS,
                    out -> out.writeInt(0).writeShort(prefetch).writeBit(false));
        }
        channel.request(
                Method.BASIC_CONSUME,
                out -> out.writeShort(0)
                        .writeText(queue)
                        .writeText(TAG)
                        .writeOctet(ackEvery == 0 ? NO_ACK : 0)
                        .writeTable(FieldTable.EMPTY));
    }

    @Override
    public void awaitSubscription() {
        channel.awaitReplies();
    }

    @Override
    public void unsubscribe() {
        acknowledge();
        channel.call(Method.BASIC_CANCEL, out -> out.writeText(TAG).writeBit(false));
    }

    /** Asks for one message, unless it has already. */
    @Override
    public void poll() {
        if (!channel.awaitsReply()) {
            channel.request(Method.BASIC_GET, getArguments);
        }
    }

    @Override
    public void begin(long deliveryTag, boolean redelivered) {
        this.deliveryTag = deliveryTag;
    }

    @Override
    public void header(ByteReader payload) {
        payload.skip(Integer.BYTES);
        long bodyBytes = payload.readLong();
        check.begin(bodyBytes);
        if (bodyBytes == 0) {
            check.readEmpty(Feature.Numbering.idIn(payload));
            received();
        } else if (expectedHeaders != null) {
            require(expectedHeaders, HeaderFrames.seek(payload, Property.HEADERS));
        }
    }

    private static void require(byte[] expected, ByteReader headers) {
        int start = headers.position();
        int end = start + Math.min(expected.length, headers.remaining());
        if (!Arrays.equals(expected, 0, expected.length, headers.array(), start, end)) {
            throw new RunFailure("damaged delivery: the headers differ from what was sent");
        }
    }

    @Override
    public void body(ByteReader payload) {
        if (check.read(payload)) {
            received();
        }
    }

    private void received() {
        if (ackEvery > 0 && ++unacknowledged == ackEvery) {
            acknowledge();
        }
    }

    @Override
    public void acknowledge() {
        if (shufflesAcks) {
            for (int step = 1; step <= unacknowledged; step++) {
                channel.ack(deliveryTag - step * SHUFFLE_STRIDE % unacknowledged, false);
            }
        } else if (unacknowledged > 0) {
            channel.ack(deliveryTag, unacknowledged > 1);
        }
        unacknowledged = 0;
    }
}
