package quarry.operations;

import static quarry.message.BrokerException.preconditionFailed;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import quarry.broker.Channel;
import quarry.broker.Receiver.Extent;
import quarry.broker.Receiver.Got;
import quarry.broker.Session;
import quarry.message.BrokerException;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.queue.Outcome;

/**
 * Takes messages from one queue to others, on its session's loop. Each batch is published and acknowledged in one
 * transaction, so after a crash every message is in exactly one place. Those that cannot go are held until the end, out
 * of the way of the rest, and then given back without counting as a delivery.
 */
public final class Transfer {
    /** A batch waits for two writes, so it must be large to be quick. Its last message may exceed the bytes. */
    private static final int BATCH_MESSAGES = 4096;

    private static final int BATCH_BYTES = 2 * 1024 * 1024;

    /** A held message costs memory even when its body is paged out. */
    private static final int MAX_SKIPPED = 100_000;

    private static final int MAX_REASONS = 10;

    /**
     * What a transfer did.
     *
     * @param remaining how many of the messages that were ready at the start are still there, the skipped ones included
     * @param reasons why messages were skipped
     */
    public record Result(long moved, long skipped, long remaining, List<String> reasons) {}

    private record Parcel(long deliveryTag, Message message) {}

    private final Session session;
    private final Channel channel;
    private final Itinerary itinerary;
    private final long maxMoved;
    private final BooleanSupplier isWanted;
    private final Promise<Void> ended = Promise.promise();
    private final Set<String> reasons = new LinkedHashSet<>();

    /** The destinations that have refused a message. They get no later ones, which would overtake it. */
    private final Map<String, BrokerException> closedDestinations = new HashMap<>();

    private long moved;
    private long skipped;

    /** Counts down from the queue's length at the start, or messages that come straight back would never let it end. */
    private long unseen = Long.MAX_VALUE;

    /** {@code isWanted} is asked between batches. */
    public Transfer(Session session, Channel channel, Itinerary itinerary, long maxMoved, BooleanSupplier isWanted) {
        this.session = session;
        this.channel = channel;
        this.itinerary = itinerary;
        this.maxMoved = maxMoved;
        this.isWanted = isWanted;
    }

    /** A refusal on the way tells how many messages had been moved by then. The others are still in their queue. */
    public Future<Result> run() {
        channel.publisher().checkMayPublishTo(itinerary.destination());
        channel.selectTransactions();
        next();
        return ended.future()
                .eventually(this::giveBack)
                .map(done -> new Result(moved, skipped, unseen + skipped, List.copyOf(reasons)))
                .recover(failure -> Future.failedFuture(withProgress(failure)));
    }

    private void next() {
        Future.succeededFuture()
                .compose(now -> take())
                .compose(this::send)
                .onComplete(
                        sent -> {
                            if (unseen > 0 && moved < maxMoved && isWanted.getAsBoolean()) {
                                next();
                            } else {
                                ended.complete();
                            }
                        },
                        ended::fail);
    }

    private Future<List<Got>> take() {
        if (!session.mayPublish()) {
            throw new BrokerException(ReplyCode.RESOURCE_ERROR, "an alarm blocks all publishing");
        }
        if (skipped >= MAX_SKIPPED) {
            throw preconditionFailed("%d messages at the head of the queue cannot go (%s); move them aside first"
                    .formatted(skipped, String.join("; ", reasons)));
        }
        int count = (int) Math.min(BATCH_MESSAGES, Math.min(unseen, maxMoved - moved));
        return channel.receiver().take(itinerary.source(), count, BATCH_BYTES);
    }

    private Future<?> send(List<Got> batch) {
        unseen = batch.isEmpty()
                ? 0
                : Math.min(unseen - batch.size(), batch.get(batch.size() - 1).remaining());
        Map<String, List<Parcel>> byDestination = new LinkedHashMap<>();
        for (Got got : batch) {
            try {
                Itinerary.Leg leg = itinerary.legOf(got.message());
                byDestination
                        .computeIfAbsent(leg.destination(), unused -> new ArrayList<>())
                        .add(new Parcel(got.deliveryTag(), leg.message().moved()));
            } catch (BrokerException obstacle) {
                skip(1, obstacle);
            }
        }
        // A transaction for each destination, so that a full one holds up no other.
        List<Future<Void>> commits = new ArrayList<>();
        byDestination.forEach((destination, parcels) ->
                commits.add(Future.succeededFuture().compose(now -> send(destination, parcels))));
        return Future.join(commits);
    }

    private Future<Void> send(String destination, List<Parcel> parcels) {
        BrokerException obstacle = closedDestinations.get(destination);
        if (obstacle != null) {
            return skip(parcels.size(), obstacle);
        }
        try {
            for (Parcel parcel : parcels) {
                channel.publisher().publishTo(destination, parcel.message);
                channel.receiver().settle(parcel.deliveryTag, Extent.ONE, Outcome.ACCEPTED);
            }
        } catch (BrokerException refusal) {
            channel.rollback();
            return refusal.code() == ReplyCode.NOT_FOUND ? skip(parcels.size(), refusal) : Future.failedFuture(refusal);
        }
        return channel.commit()
                .onSuccess(done -> moved += parcels.size())
                .recover(
                        failure -> isFull(failure) ? sendWhatFits(destination, parcels) : Future.failedFuture(failure));
    }

    private static boolean isFull(Throwable commitFailure) {
        return commitFailure instanceof BrokerException refusal && refusal.code() == ReplyCode.PRECONDITION_FAILED;
    }

    /** A queue takes all of a transaction or nothing. */
    private Future<Void> sendWhatFits(String destination, List<Parcel> parcels) {
        if (parcels.size() == 1) {
            closedDestinations.put(destination, preconditionFailed("queue '" + destination + "' is full"));
            return send(destination, parcels);
        }
        int half = parcels.size() / 2;
        return send(destination, parcels.subList(0, half))
                .compose(done -> send(destination, parcels.subList(half, parcels.size())));
    }

    private Future<Void> skip(int count, BrokerException obstacle) {
        if (!itinerary.skipsObstacles()) {
            throw obstacle;
        }
        skipped += count;
        if (reasons.size() < MAX_REASONS) {
            reasons.add(obstacle.reason());
        }
        return Future.succeededFuture();
    }

    /** Closing the channel would give them back too, but as failed deliveries, which a delivery limit counts. */
    private Future<Void> giveBack() {
        channel.receiver().settle(0, Extent.UP_TO, Outcome.UNSENT);
        return channel.commit();
    }

    private Throwable withProgress(Throwable failure) {
        return failure instanceof BrokerException refusal && moved > 0
                ? new BrokerException(refusal.code(), refusal.reason() + " (after " + moved + " were moved)")
                : failure;
    }
}
