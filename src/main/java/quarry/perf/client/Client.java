package quarry.perf.client;

import org.jspecify.annotations.Nullable;
import quarry.message.ByteWriter;
import quarry.message.ReadBuffer;

/** A connection to the broker, in whatever protocol. Any refusal by the broker is a {@link RunFailure}. */
public abstract class Client {
    final EventLoop loop;
    final Link link;
    int awaitedReplies;

    /** Why the broker takes no messages, if it has said so. */
    @Nullable
    String blockedBy;

    Client(EventLoop loop, Link link) {
        this.loop = loop;
        this.link = link;
    }

    abstract ReadBuffer input();

    /** Handles all that is complete in the {@link #input}. */
    abstract void handleFrames();

    /** Writes a goodbye, and counts its answer as awaited if it has one. */
    abstract void requestClose();

    void keepAlive(long nowNanos) {}

    /** Whether it is worth writing messages: the socket has taken all earlier ones, and the broker accepts more. */
    public final boolean acceptsMessages() {
        return !link.isCongested() && blockedBy == null;
    }

    /** The frames that go out at the end of this turn. */
    public final ByteWriter out() {
        return link.out;
    }

    public final boolean awaitsReply() {
        return awaitedReplies > 0;
    }

    /** Runs the loop until every request is answered. */
    public final void awaitAnswers() {
        loop.runUntil(() -> !awaitsReply());
    }

    final void expectReply() {
        awaitedReplies++;
    }

    final void replied(Object reply) {
        if (awaitedReplies-- == 0) {
            throw RunFailure.of("the broker sent an unexpected %s", reply);
        }
        loop.noteProgress();
    }
}
