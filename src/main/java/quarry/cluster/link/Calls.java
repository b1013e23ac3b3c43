package quarry.cluster.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.channel.EventLoop;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quarry.cluster.ClusterException;
import quarry.cluster.Link;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/**
 * Requests and their answers, over one link to each node, which is opened when needed. Any thread may call. Answers and
 * requests arrive on one of the links' own loops. A call has no time limit, but fails when its link closes.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each outcome is passed on to the caller's future.
public final class Calls {
    /** Callers retry in loops, and a handshake that fails is expensive for both nodes. */
    private static final long RECONNECT_MILLIS = 100;

    @SuppressWarnings("ArrayRecordComponent") // A body is handed on, never compared.
    public record Request(int operation, int group, byte[] body) {}

    public interface Handler {
        /** Must not block. The caller gets a failure's message in a {@link ClusterException}. */
        CompletableFuture<byte[]> handle(Request request) throws IOException;
    }

    private final NettyLinks links;
    private final String service;
    private final EventLoop loop;
    private final Map<String, Line> lines = new HashMap<>();
    private volatile Handler handler = request -> CompletableFuture.failedFuture(new ClusterException("not ready"));

    Calls(NettyLinks links, String service, EventLoop loop) {
        this.links = links;
        this.service = service;
        this.loop = loop;
    }

    public void serve(Handler newHandler) {
        handler = newHandler;
        links.serveInner(service, loop, link -> link.listen(new Answerer(link)));
    }

    /** The request's body must not change afterwards. */
    public CompletableFuture<byte[]> call(String node, Request request) {
        if (node.equals(links.nodeName())) {
            return handle(request);
        }
        CompletableFuture<byte[]> answer = new CompletableFuture<>();
        try {
            loop.execute(() -> lines.computeIfAbsent(node, Line::new).send(request, answer));
        } catch (RejectedExecutionException e) {
            answer.completeExceptionally(new ClusterException("this node is stopping"));
        }
        return answer;
    }

    private CompletableFuture<byte[]> handle(Request request) {
        try {
            return handler.handle(request);
        } catch (IOException | RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    /** A head and a body travel as two messages, so that neither end has to copy the body. */
    private abstract static class PairListener implements Link.Listener {
        private byte @Nullable [] head;

        @Override
        public final void received(byte[] message) {
            byte[] first = head;
            head = first == null ? message : null;
            if (first != null) {
                received(new ByteReader(first), message);
            }
        }

        abstract void received(ByteReader head, byte[] body);
    }

    private final class Line extends PairListener {
        private final String node;
        private final Map<Long, CompletableFuture<byte[]>> unanswered = new HashMap<>();
        private CompletableFuture<NettyLink> opened = new CompletableFuture<>();
        private long lastNumber;

        Line(String node) {
            this.node = node;
            links.open(node, service, loop, opened);
            opened = opened.whenComplete((link, failure) -> {
                if (failure == null) {
                    link.listen(this);
                } else {
                    loop.schedule(this::closed, RECONNECT_MILLIS, TimeUnit.MILLISECONDS);
                }
            });
        }

        void send(Request request, CompletableFuture<byte[]> answer) {
            opened.thenAccept(link -> {
                        ByteWriter head = new ByteWriter().writeLong(++lastNumber);
                        head.writeOctet(request.operation).writeShort(request.group);
                        link.sendPair(head.finish(), request.body);
                        unanswered.put(lastNumber, answer);
                    })
                    .whenComplete((sent, failure) -> {
                        if (failure != null) {
                            answer.completeExceptionally(failure.getCause());
                        }
                    });
        }

        @Override
        void received(ByteReader head, byte[] body) {
            CompletableFuture<byte[]> answer = unanswered.remove(head.readLong());
            if (answer != null && head.readOctet() != 0) {
                answer.complete(body);
            } else if (answer != null) {
                answer.completeExceptionally(new ClusterException(new String(body, UTF_8)));
            }
        }

        @Override
        public void closed() {
            lines.remove(node);
            ClusterException lost = new ClusterException("the link to node " + node + " closed");
            List.copyOf(unanswered.values()).forEach(answer -> answer.completeExceptionally(lost));
        }
    }

    final class Answerer extends PairListener {
        private final NettyLink link;

        Answerer(NettyLink link) {
            this.link = link;
        }

        @Override
        void received(ByteReader head, byte[] body) {
            long number = head.readLong();
            handle(new Request(head.readOctet(), head.readShort(), body))
                    .whenCompleteAsync(
                            (answer, failure) -> link.sendPair(
                                    new ByteWriter()
                                            .writeLong(number)
                                            .writeBit(failure == null)
                                            .finish(),
                                    failure == null ? answer : describe(failure).getBytes(UTF_8)),
                            loop);
        }

        @Override
        public void closed() {}
    }

    /** The one line that says why a future failed. */
    public static String describe(Throwable failure) {
        Throwable cause =
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure;
        return cause.getMessage() != null ? cause.getMessage() : "no answer came in time";
    }
}
