package quarry.stomp;

import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quarry.broker.Receiver;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.queue.Outcome;
import quarry.queue.Subscriber;
import quarry.queue.Subscriber.Acknowledgement;
import quarry.stomp.Subscription.AckMode;
import quarry.stomp.wire.Command;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.FrameWriter;
import quarry.stomp.wire.Header;
import quarry.stomp.wire.Version;

/** One client's subscriptions, their MESSAGE frames, and the ACK and NACK frames that settle those. */
final class Subscriptions {
    private static final int MAX_PREFETCH = 0xFFFF;

    private final Receiver receiver;
    private final Queues queues;
    private final Output output;
    private final MessageIds ids;
    private final MessageMapping mapping = new MessageMapping();
    private final Map<ShortString, Subscription> byTag = new HashMap<>(0);

    Subscriptions(Receiver receiver, Queues queues, Output output, String sessionId) {
        this.receiver = receiver;
        this.queues = queues;
        this.output = output;
        this.ids = new MessageIds(sessionId);
    }

    Future<Void> subscribe(Frame frame) {
        Destination source = Destination.of(frame);
        Subscription subscription = new Subscription(Subscription.tagIn(frame), source, AckMode.of(frame));
        if (String.valueOf(frame.text(Header.ID)).startsWith(Destination.TEMP_QUEUE)) {
            throw new Complaint("Invalid header", "'id' must not start with " + Destination.TEMP_QUEUE);
        }
        if (byTag.containsKey(subscription.tag)) {
            throw new BrokerException(
                    ReplyCode.NOT_ALLOWED, "a subscription identified by '" + subscription.tag + "' already exists");
        }
        // As on RabbitMQ, it stays in force for later subscriptions that give none.
        if (frame.has(Header.PREFETCH_COUNT)) {
            receiver.setPrefetch((int) Options.number(frame, Header.PREFETCH_COUNT, MAX_PREFETCH));
        }
        FieldTable arguments = Options.consumerArguments(frame);
        return queues.prepareFor(source, frame).compose(queue -> consume(subscription, queue, arguments));
    }

    private Future<Void> consume(Subscription subscription, String queue, FieldTable arguments) {
        if (receiver.isClosed()) {
            return Future.succeededFuture();
        }
        byTag.put(subscription.tag, subscription);
        var acknowledgement = subscription.mode == AckMode.AUTO ? Acknowledgement.AUTOMATIC : Acknowledgement.MANUAL;
        return receiver.consume(new Receiver.ConsumerRequest(
                subscription.tag, queue, acknowledgement, Subscriber.Access.SHARED, arguments));
    }

    /** The real name of a temporary queue, or null before {@link #subscribeToReplies}. */
    @Nullable
    ShortString replyQueue(String tempQueue) {
        Subscription replies = byTag.get(Subscription.tagFor(tempQueue));
        return replies == null ? null : replies.source.key();
    }

    Future<Void> subscribeToReplies(String tempQueue) {
        ShortString tag = Subscription.tagFor(tempQueue);
        return queues.declareForReplies().compose(queue -> {
            var source = new Destination(Destination.Kind.REPLY_QUEUE, ShortString.EMPTY, ShortString.of(queue));
            return consume(new Subscription(tag, source, AckMode.AUTO), queue, FieldTable.EMPTY);
        });
    }

    /** What the subscription holds can still be settled, message by message. */
    Future<Void> unsubscribe(Frame frame) {
        ShortString tag = Subscription.tagIn(frame);
        Subscription subscription = byTag.get(tag);
        if (subscription == null) {
            throw new Complaint("No subscription found", "UNSUBSCRIBE must refer to an existing subscription.");
        }
        String doomed = Queues.doomedBy(frame, subscription.source);
        return receiver.cancel(tag).compose(cancelled -> {
            byTag.remove(tag);
            return doomed == null ? Future.succeededFuture() : queues.delete(doomed);
        });
    }

    void cancelled(ShortString tag) {
        Subscription subscription = Objects.requireNonNull(byTag.remove(tag));
        output.error(
                new Complaint(
                        "Server cancelled subscription",
                        "The server has canceled a subscription.\nNo more messages will be delivered for it."),
                Header.SUBSCRIPTION,
                subscription.id);
    }

    void deliver(ShortString tag, long deliveryTag, boolean redelivered, Message message) {
        Subscription subscription = Objects.requireNonNull(byTag.get(tag));
        subscription.delivered(deliveryTag);
        FrameWriter frame = output.start(Command.MESSAGE);
        if (subscription.id != null) {
            frame.header(Header.SUBSCRIPTION, subscription.id);
        }
        frame.header(Header.DESTINATION, mapping.destinationOf(message));
        ids.write(frame, Header.MESSAGE_ID, subscription.tagBytes, deliveryTag);
        frame.header(Header.REDELIVERED, MessageMapping.textOf(redelivered));
        if (subscription.mode != AckMode.AUTO && output.version == Version.V1_2) {
            ids.write(frame, Header.ACK, subscription.tagBytes, deliveryTag);
        }
        MessageMapping.writeProperties(frame, message);
        output.finish(message.bytes(), message.bodyOffset(), message.bodySize());
    }

    /** What an ACK or a NACK does. A transaction runs it later. */
    Runnable settlementFor(Frame frame) {
        MessageIds.Parts id = ids.read(frame, output.version == Version.V1_2 ? Header.ID : Header.MESSAGE_ID);
        Subscription subscription = byTag.get(id.consumerTag());
        long deliveryTag = id.deliveryTag();
        Outcome outcome = outcomeOf(frame);
        return () -> {
            if (subscription != null) {
                subscription.settleBefore(deliveryTag, receiver, outcome);
            }
            receiver.settle(deliveryTag, Receiver.Extent.ONE, outcome);
        };
    }

    private static Outcome outcomeOf(Frame frame) {
        if (frame.command() == Command.ACK) {
            return Outcome.ACCEPTED;
        }
        return Options.flag(frame, Header.REQUEUE, true) ? Outcome.RETURNED : Outcome.REJECTED;
    }
}
