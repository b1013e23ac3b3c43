package quarry.management;

import io.vertx.core.Future;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import quarry.broker.Receiver;
import quarry.broker.Session;
import quarry.definitions.JsonFields;
import quarry.queue.Outcome;

/** Gets messages from a queue as fast as the client reads them, and removes none until all of the answer is written. */
final class GetErrand extends Errand {
    private static final int MAX_MESSAGES_PER_PIECE = 256;

    private final Call call;
    private final String queue;
    private final Outcome outcome;
    private final MessageText text;
    private long wanted;

    GetErrand(Call call, String queue, JsonFields request) {
        super(call);
        this.call = call;
        this.queue = queue;
        this.outcome = switch (request.text("ackmode")) {
            case "ack_requeue_true" -> Outcome.RETURNED;
            case "ack_requeue_false" -> Outcome.ACCEPTED;
            case "reject_requeue_true" -> Outcome.FAILED;
            case "reject_requeue_false" -> Outcome.REJECTED;
            default ->
                throw ApiException.badRequest("'ackmode' must be ack_requeue_true, ack_requeue_false,"
                        + " reject_requeue_true or reject_requeue_false");
        };
        this.text = new MessageText(
                "[", MessageText.Payloads.of(request.text("encoding"), request.integer("truncate", Long.MAX_VALUE)));
        this.wanted = request.integer("count");
        if (wanted < 1) {
            throw ApiException.badRequest("'count' must be at least 1");
        }
    }

    Future<Void> answer() {
        return run(session -> {
            Receiver receiver = session.openChannel(1, this).receiver();
            return call.stream(MediaType.APPLICATION_JSON, () -> nextPiece(session, receiver))
                    .onSuccess(ending ->
                            settle(session, receiver, ending == Download.Ending.WHOLE ? outcome : Outcome.RETURNED))
                    .mapEmpty();
        });
    }

    private Future<Download.Piece> nextPiece(Session session, Receiver receiver) {
        checkNotEvicted();
        if (!text.wantsMore()) {
            return call.offLoop(text::nextPiece);
        }
        return receiver.take(queue, (int) Math.min(wanted, MAX_MESSAGES_PER_PIECE), Download.PIECE_BYTES)
                .compose(batch -> {
                    wanted -= batch.size();
                    boolean isLast = wanted == 0
                            || batch.isEmpty()
                            || batch.get(batch.size() - 1).remaining() == 0;
                    // What goes back anyway does so now, and the client's next request finds it there.
                    if (isLast && (outcome == Outcome.RETURNED || outcome == Outcome.FAILED)) {
                        settle(session, receiver, outcome);
                    }
                    return call.offLoop(() -> describe(batch, isLast));
                });
    }

    private Download.Piece describe(List<Receiver.Got> batch, boolean isLast) {
        for (Receiver.Got got : batch) {
            text.add(
                    got.message(),
                    MessageJson.describe(got.message(), got.redelivered()).put("message_count", got.remaining()));
        }
        if (isLast) {
            text.close("]");
        }
        return text.nextPiece();
    }

    private static void settle(Session session, Receiver receiver, Outcome how) {
        receiver.settle(0, Receiver.Extent.UP_TO, how);
        session.flush();
    }
}
