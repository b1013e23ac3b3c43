package quarry.management;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** Reads one request's body into memory, within its route's limit and a limit for all requests together. */
final class BodyReader {
    /** A body is copied several times before it is a message. */
    private static final int HEAP_SHARE_OF_ONE_BODY = 12;

    /** One alone may be larger than this. */
    private static final int HEAP_SHARE_OF_ALL_BODIES = 32;

    /** Small requests are let through when uploads have used up the room, so that a broker can always be managed. */
    private static final int UNCONTESTED_BYTES = 16 * 1024;

    private final HttpServerRequest request;
    private final int maxBytes;
    private final AtomicLong bytesOfAllBodies;
    private final Promise<byte[]> body = Promise.promise();
    private final List<Buffer> parts = new ArrayList<>();
    private int size;

    private BodyReader(HttpServerRequest request, int maxBytes, AtomicLong bytesOfAllBodies) {
        this.request = request;
        this.maxBytes = (int) Math.min(maxBytes, Runtime.getRuntime().maxMemory() / HEAP_SHARE_OF_ONE_BODY);
        this.bytesOfAllBodies = bytesOfAllBodies;
    }

    /** The body counts towards {@code bytesOfAllBodies} until the answer is over. */
    static Future<byte[]> read(RoutingContext routing, int maxBytes, AtomicLong bytesOfAllBodies) {
        if (!isUnread(routing.request())) {
            return Future.succeededFuture(new byte[0]);
        }
        var reader = new BodyReader(routing.request(), maxBytes, bytesOfAllBodies);
        routing.addEndHandler(over -> reader.release());
        return reader.start();
    }

    static boolean isUnread(HttpServerRequest request) {
        return !request.isEnded() && (request.getHeader("Transfer-Encoding") != null || announcedBytes(request) > 0);
    }

    private static long announcedBytes(HttpServerRequest request) {
        String length = request.getHeader("Content-Length");
        return length == null ? 0 : Long.parseLong(length);
    }

    private Future<byte[]> start() {
        if (announcedBytes(request) > maxBytes) {
            return Future.failedFuture(tooLarge());
        }
        if ("100-continue".equalsIgnoreCase(request.getHeader("Expect"))) {
            request.response().writeContinue();
        }
        request.handler(this::add).endHandler(end -> finish()).resume();
        return body.future();
    }

    private void add(Buffer part) {
        if (body.future().isComplete()) {
            return;
        }
        if (size + part.length() > maxBytes) {
            body.fail(tooLarge());
        } else if (takeRoom(part.length())) {
            parts.add(part);
            size += part.length();
        } else {
            size = 0;
            parts.clear();
            body.fail(ApiException.unavailable("too many large requests are in progress; try again"));
        }
    }

    /** One that finds no room gives up its own in the same step, so the last of several always gets through. */
    private boolean takeRoom(int bytes) {
        return fits(bytes, bytesOfAllBodies.getAndUpdate(all -> fits(bytes, all) ? all + bytes : all - size));
    }

    private boolean fits(int bytes, long all) {
        return size + bytes <= UNCONTESTED_BYTES
                || all - size <= UNCONTESTED_BYTES
                || all + bytes <= Runtime.getRuntime().maxMemory() / HEAP_SHARE_OF_ALL_BODIES;
    }

    private void finish() {
        if (body.future().isComplete()) {
            return;
        }
        byte[] whole = new byte[size];
        int offset = 0;
        for (Buffer part : parts) {
            part.getBytes(whole, offset);
            offset += part.length();
        }
        parts.clear();
        body.complete(whole);
    }

    private void release() {
        body.tryFail(ApiException.badRequest("the body was cut short"));
        parts.clear();
        bytesOfAllBodies.addAndGet(-size);
    }

    private ApiException tooLarge() {
        return new ApiException(413, "payload_too_large", "the body is larger than " + maxBytes + " bytes");
    }
}
