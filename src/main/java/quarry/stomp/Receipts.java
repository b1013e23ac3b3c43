package quarry.stomp;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;
import quarry.stomp.wire.Header;

/** Sends receipts in the order of their frames, each once every SEND up to its frame has been confirmed. */
final class Receipts {
    /** While this much is waiting, the client's frames wait too. */
    private static final int MAX_WAITING_BYTES = 4 * 1024 * 1024;

    private static final int OVERHEAD_BYTES = 64;

    /** The tag is that of the last publish up to the frame, which may be that publish itself. */
    private static final class Due {
        final long tag;
        final boolean isOfSend;
        final byte[] id;

        Due(long tag, boolean isOfSend, byte[] id) {
            this.tag = tag;
            this.isOfSend = isOfSend;
            this.id = id;
        }
    }

    private final Connection connection;
    private final Output output;
    private final Deque<Due> waiting = new ArrayDeque<>(0);
    private long waitingBytes;
    private boolean failed;
    private long lastTag;
    private long answeredUpTo;
    private @Nullable Promise<Void> allSent;

    Receipts(Connection connection, Output output) {
        this.connection = connection;
        this.output = output;
    }

    /** Follows every publish, whether or not it wants a receipt. */
    void published(byte @Nullable [] id) {
        lastTag++;
        if (id != null) {
            add(new Due(lastTag, true, id));
        }
    }

    /** Follows any other frame that has been carried out. */
    void done(byte @Nullable [] id) {
        if (id != null && areAllSent()) {
            output.receipt(id);
        } else if (id != null) {
            add(new Due(lastTag, false, id));
        }
    }

    private void add(Due due) {
        waiting.add(due);
        waitingBytes += due.id.length + OVERHEAD_BYTES;
    }

    void confirmed(long tag) {
        if (failed) {
            return;
        }
        answeredUpTo = tag;
        while (!waiting.isEmpty() && waiting.element().tag <= tag) {
            byte[] id = waiting.remove().id;
            waitingBytes -= id.length + OVERHEAD_BYTES;
            output.receipt(id);
        }
        Promise<Void> awaited = allSent;
        if (awaited != null && areAllSent()) {
            allSent = null;
            connection.later(awaited::complete);
        }
    }

    /** A receipt vouches for the frames before it, so none may follow one that was asked for and is not given. */
    void refused(long tag) {
        Complaint refusal = new Complaint(
                "Message refused", "A full queue or a plugin has refused a message, or a queue is out of reach");
        Due next = waiting.peek();
        if (next != null && next.tag == tag && next.isOfSend) {
            failed = true;
            connection.later(() -> connection.abort(refusal, next.id));
        } else if (!failed) {
            output.error(refusal, Header.RECEIPT_ID, null);
            confirmed(tag);
        }
    }

    boolean areTooMany() {
        return waitingBytes > MAX_WAITING_BYTES;
    }

    boolean areAllSent() {
        return answeredUpTo == lastTag;
    }

    /** Completes when every publish so far has been answered. */
    Future<Void> allSent() {
        if (areAllSent()) {
            return Future.succeededFuture();
        }
        allSent = Promise.promise();
        return allSent.future();
    }
}
