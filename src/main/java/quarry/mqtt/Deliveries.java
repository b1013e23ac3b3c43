package quarry.mqtt;

import io.vertx.core.Future;
import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quarry.broker.Receiver;
import quarry.broker.Session;
import quarry.broker.loop.Loop;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.queue.Outcome;
import quarry.queue.Subscriber.Access;
import quarry.queue.Subscriber.Acknowledgement;

/** What one client is sent, from its queues and of the retained messages, and what it has yet to acknowledge. */
@SuppressWarnings("FutureReturnValueIgnored") // What is scheduled looks whether the connection is still open.
final class Deliveries {
    /** Unacknowledged at once, unless the client wants fewer. */
    static final int MAX_WINDOW = 256;

    private static final int MAX_PACKET_ID = 0xFFFF;
    private static final int RETAINED_PER_TURN = 4096;
    private static final long RETRY_MILLIS = 50;

    /** In place of the delivery tag of what needs no settling. */
    private static final long NO_TAG = 0;

    private record Waiting(Audience.Copy copy, long tag, boolean redelivered) {}

    private final Connection connection;
    private final Loop loop;
    private final Session session;
    private final Receiver receiver;
    private final PublishWriter writer;
    private final int window;
    private final Map<ShortString, Feed> feeds = new HashMap<>(2);
    private final Int2LongMap tagsByPacketId = new Int2LongOpenHashMap(0);

    /** Each queue keeps within the window, but together they may not. */
    private final Deque<Waiting> waiting = new ArrayDeque<>(0);

    private final Map<String, RetainedScan> scans = new LinkedHashMap<>(0);
    private @Nullable Feed lastFeed;
    private int lastPacketId;
    private int feedCount;
    private boolean flushPlanned;
    private boolean scanPlanned;

    Deliveries(Connection connection, Loop loop, Session session, Receiver receiver, PublishWriter writer, int window) {
        this.connection = connection;
        this.loop = loop;
        this.session = session;
        this.receiver = receiver;
        this.writer = writer;
        this.window = window;
        receiver.setPrefetch(window);
    }

    /** Consumes a queue once it is declared. One of the client's own must first be left by its last connection. */
    Feed open(String queue, int qos, boolean isOwn, Future<?> declared) {
        Feed feed = new Feed(connection.clientId(), queue, ShortString.of("mqtt-" + ++feedCount), qos, declared);
        declared.onSuccess(done -> {
            feeds.put(feed.tag, feed);
            consume(feed, isOwn ? Access.EXCLUSIVE : Access.SHARED);
        });
        return feed;
    }

    private void consume(Feed feed, Access access) {
        if (!connection.isOpen()) {
            return;
        }
        Acknowledgement acknowledgement = feed.qos == 0 ? Acknowledgement.AUTOMATIC : Acknowledgement.MANUAL;
        try {
            receiver.consume(new Receiver.ConsumerRequest(
                            feed.tag, feed.queue, acknowledgement, access, FieldTable.EMPTY))
                    .onFailure(refusal -> {
                        if (refusal instanceof BrokerException inUse && inUse.code() == ReplyCode.ACCESS_REFUSED) {
                            loop.schedule(RETRY_MILLIS, TimeUnit.MILLISECONDS, () -> consume(feed, access));
                        } else {
                            connection.abort(refusal);
                        }
                    });
        } catch (BrokerException refusal) {
            connection.abort(refusal);
        }
    }

    @Nullable
    Feed find(String queue) {
        return feeds.values().stream()
                .filter(feed -> feed.queue.equals(queue))
                .findAny()
                .orElse(null);
    }

    Future<Void> close(Feed feed) {
        return receiver.cancel(feed.tag).onComplete(done -> feeds.remove(feed.tag));
    }

    @SuppressWarnings("ReferenceEquality") // The broker hands back the very tag.
    void deliver(ShortString consumerTag, long deliveryTag, boolean redelivered, Message message) {
        if (lastFeed == null || lastFeed.tag != consumerTag) {
            lastFeed = Objects.requireNonNull(feeds.get(consumerTag));
        }
        long tag = lastFeed.qos == 0 ? NO_TAG : deliveryTag;
        Audience.Copy copy = lastFeed.audience().copyOf(message);
        if (copy == null) {
            settleUnasked(tag, Outcome.ACCEPTED);
        } else if (waiting.isEmpty() && hasRoomFor(copy)) {
            send(copy, tag, redelivered);
        } else {
            waiting.add(new Waiting(copy, tag, redelivered));
        }
    }

    /** Whether the queues should hold back, though the socket takes more. */
    boolean isBehind() {
        return !waiting.isEmpty();
    }

    private boolean hasRoomFor(Audience.Copy copy) {
        return copy.qos() == 0 || tagsByPacketId.size() < window;
    }

    private void send(Audience.Copy copy, long tag, boolean redelivered) {
        int packetId = copy.qos() == 0 ? 0 : nextPacketId();
        if (!writer.write(copy, packetId, redelivered, loop.nowMillis())) {
            settleUnasked(tag, Outcome.REJECTED);
        } else if (packetId == 0) {
            settleUnasked(tag, Outcome.ACCEPTED);
        } else {
            tagsByPacketId.put(packetId, tag);
        }
    }

    private int nextPacketId() {
        do {
            lastPacketId = lastPacketId % MAX_PACKET_ID + 1;
        } while (tagsByPacketId.containsKey(lastPacketId));
        return lastPacketId;
    }

    /** No read of the socket need follow, which would send the settlement on. */
    private void settleUnasked(long tag, Outcome outcome) {
        if (tag != NO_TAG) {
            receiver.settle(tag, Receiver.Extent.ONE, outcome);
            if (!flushPlanned) {
                flushPlanned = true;
                loop.later(() -> {
                    flushPlanned = false;
                    session.flush();
                });
            }
        }
    }

    /** An id that is not in use is ignored: a client may answer what an earlier connection got. */
    void acknowledged(int packetId, Outcome outcome) {
        long tag = tagsByPacketId.remove(packetId);
        if (tag != NO_TAG) {
            receiver.settle(tag, Receiver.Extent.ONE, outcome);
        }
        if (isBehind()) {
            while (!waiting.isEmpty() && hasRoomFor(waiting.element().copy)) {
                Waiting next = waiting.remove();
                send(next.copy, next.tag, next.redelivered);
            }
            session.writable();
        }
        scan();
    }

    void sendRetained(Subscription subscription) {
        scans.put(subscription.filter(), new RetainedScan(connection.clientId(), subscription, session.retained()));
        scan();
    }

    void stopRetained(String filter) {
        scans.remove(filter);
    }

    /** Sends retained messages as far as the client has room for them. */
    void scan() {
        for (int steps = 0; !scans.isEmpty() && !scanPlanned && hasRoomForRetained(); steps++) {
            if (steps == RETAINED_PER_TURN) {
                scanPlanned = true;
                loop.schedule(0, TimeUnit.MILLISECONDS, () -> {
                    scanPlanned = false;
                    scan();
                });
                return;
            }
            RetainedScan first = scans.values().iterator().next();
            Message message = first.advance();
            Audience.Copy copy = message == null ? null : first.copyOf(message, loop.nowMillis());
            if (message == null) {
                scans.remove(first.subscription.filter());
            } else if (copy != null) {
                send(copy, NO_TAG, false);
            }
        }
    }

    private boolean hasRoomForRetained() {
        return connection.isOpen() && connection.isWritable() && tagsByPacketId.size() < window;
    }
}
