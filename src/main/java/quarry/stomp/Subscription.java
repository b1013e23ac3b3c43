package quarry.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.longs.LongLinkedOpenHashSet;
import org.jspecify.annotations.Nullable;
import quarry.broker.Receiver;
import quarry.message.ShortString;
import quarry.queue.Outcome;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.Header;

/** One subscription. Without an id, as version 1.0 allows, its destination stands for it. */
final class Subscription {
    enum AckMode {
        AUTO,
        /** An acknowledgement includes the subscription's earlier messages. */
        CLIENT,
        CLIENT_INDIVIDUAL;

        static AckMode of(Frame frame) {
            String text = frame.text(Header.ACK);
            return switch (text == null ? "auto" : text) {
                case "auto" -> AUTO;
                case "client" -> CLIENT;
                case "client-individual" -> CLIENT_INDIVIDUAL;
                default -> throw Complaint.invalid(Header.ACK, "auto, client or client-individual");
            };
        }
    }

    private static final String BY_ID = "T_";
    private static final String BY_DESTINATION = "Q_";

    final ShortString tag;
    final byte[] tagBytes;
    final byte @Nullable [] id;
    final Destination source;
    final AckMode mode;

    /** The channel's own cumulative settlement would reach into other subscriptions. */
    private final @Nullable LongLinkedOpenHashSet unsettled;

    Subscription(ShortString tag, Destination source, AckMode mode) {
        String text = tag.toString();
        this.tag = tag;
        this.tagBytes = tag.toBytes();
        this.id = text.startsWith(BY_ID) ? text.substring(BY_ID.length()).getBytes(UTF_8) : null;
        this.source = source;
        this.mode = mode;
        this.unsettled = mode == AckMode.CLIENT ? new LongLinkedOpenHashSet() : null;
    }

    /** The consumer tag, which is RabbitMQ's. */
    static ShortString tagIn(Frame frame) {
        String id = frame.text(Header.ID);
        if (id == null && !frame.has(Header.DESTINATION)) {
            throw new Complaint(
                    "Missing destination or id", frame.command() + " must include a 'destination' or 'id' header");
        }
        return id == null ? ShortString.of(BY_DESTINATION + frame.text(Header.DESTINATION)) : tagFor(id);
    }

    static ShortString tagFor(String id) {
        return ShortString.of(BY_ID + id);
    }

    void delivered(long deliveryTag) {
        if (unsettled != null) {
            unsettled.add(deliveryTag);
        }
    }

    /** Settles what a settlement of this delivery includes, but for the delivery itself. */
    void settleBefore(long deliveryTag, Receiver receiver, Outcome outcome) {
        if (unsettled != null && unsettled.contains(deliveryTag)) {
            for (long earlier = unsettled.removeFirstLong();
                    earlier != deliveryTag;
                    earlier = unsettled.removeFirstLong()) {
                receiver.settle(earlier, Receiver.Extent.ONE, outcome);
            }
        }
    }
}
