package quarry.protocol;

import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Sends heartbeats when there is nothing else to send, and notices a silent client. It counts ticks, not the clock. */
public final class Heartbeats {
    /** Without heartbeats, ticks only let an idle connection give its buffers back. */
    private static final long IDLE_TICK_MILLIS = 30_000;

    /** How late a silent client is noticed, as a part of its time. */
    private static final int TICKS_PER_SILENCE = 4;

    /**
     * Zero turns either direction off.
     *
     * @param sendMillis the longest that the client may have to wait for a byte
     * @param silenceMillis how long the client may be silent
     */
    public record Terms(long sendMillis, long silenceMillis) {
        private long tickMillis() {
            long toSend = sendMillis == 0 ? Long.MAX_VALUE : sendMillis / 2;
            long toListen = silenceMillis == 0 ? IDLE_TICK_MILLIS : silenceMillis / TICKS_PER_SILENCE;
            return Math.max(1, Math.min(toSend, toListen));
        }
    }

    private final Conversation conversation;
    private final Terms terms;
    private Future<?> nextTick;
    private long silentMillis;

    Heartbeats(Conversation conversation, Terms terms) {
        this.conversation = conversation;
        this.terms = terms;
        this.nextTick = schedule();
    }

    private Future<?> schedule() {
        return conversation.loop.schedule(terms.tickMillis(), TimeUnit.MILLISECONDS, this::tick);
    }

    private void tick() {
        Transport transport = conversation.transport;
        if (!transport.isOpen() || conversation.state() != Conversation.State.OPEN) {
            return;
        }
        nextTick = schedule();
        boolean heard = transport.checkRead();
        if (!heard) {
            conversation.input().shrink();
            conversation.footprint.afterRead(conversation.input());
        }
        // A client that the broker has stopped reading from cannot be heard.
        silentMillis = heard || !transport.isReading() ? 0 : silentMillis + terms.tickMillis();
        boolean sent = transport.checkWritten();
        if (terms.silenceMillis > 0 && silentMillis >= terms.silenceMillis) {
            conversation.heartbeatsMissed();
        } else if (terms.sendMillis > 0 && !sent && transport.isWritable()) {
            conversation.sendHeartbeat();
            transport.sendUncounted();
        }
    }

    void stop() {
        nextTick.cancel(false);
    }
}
