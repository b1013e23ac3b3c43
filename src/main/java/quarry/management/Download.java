package quarry.management;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import quarry.message.BrokerException;

/** An answer of any size. Each piece is made when the socket has taken the last, so a slow client holds only one. */
final class Download {
    private static final Logger LOG = Logger.getLogger(Download.class);

    /** A good size for a piece. */
    static final int PIECE_BYTES = 64 * 1024;

    record Piece(Buffer bytes, boolean isLast) {
        Piece(byte[] bytes, boolean isLast) {
            this(Buffer.buffer(bytes), isLast);
        }
    }

    enum Ending {
        /** The socket took the last byte. */
        WHOLE,
        /** The client went away, or a later piece failed. The connection is closed, so no part passes for the whole. */
        CUT_SHORT
    }

    private final Context loop;
    private final HttpServerResponse response;
    private final String contentType;
    private final Supplier<Future<Piece>> pieces;
    private final Promise<Ending> ending = Promise.promise();

    Download(Context loop, HttpServerResponse response, String contentType, Supplier<Future<Piece>> pieces) {
        this.loop = loop;
        this.response = response;
        this.contentType = contentType;
        this.pieces = pieces;
    }

    /** Fails only if the first piece does, when an error can still be answered. */
    Future<Ending> start() {
        next();
        return ending.future();
    }

    /** In a task of its own: the route must return before its answer ends, and other sockets get their turns. */
    private void next() {
        loop.runOnContext(
                turn -> Future.succeededFuture().compose(now -> pieces.get()).onComplete(this::write, this::fail));
    }

    private void write(Piece piece) {
        if (response.closed()) {
            ending.complete(Ending.CUT_SHORT);
            return;
        }
        if (!response.headWritten()) {
            response.putHeader("Content-Type", contentType).setChunked(!piece.isLast);
        }
        Future<Void> written = piece.isLast ? response.end(piece.bytes) : response.write(piece.bytes);
        written.onComplete(
                done -> {
                    if (piece.isLast) {
                        ending.complete(Ending.WHOLE);
                    } else {
                        next();
                    }
                },
                gone -> ending.complete(Ending.CUT_SHORT));
    }

    private void fail(Throwable failure) {
        if (!response.headWritten()) {
            ending.fail(failure);
            return;
        }
        if (!(failure instanceof BrokerException)) {
            LOG.error("An HTTP answer failed half-way", failure);
        }
        response.reset();
        ending.complete(Ending.CUT_SHORT);
    }
}
