package quarry.broker;

import quarry.broker.report.ConnectionReport;

/**
 * Decides when one session must stop publishing: while too much of what it sent is not yet safe, or during an alarm. Its
 * protocol then stops reading the socket, and TCP carries that back to the client.
 */
final class PublishCredit {
    /** Enough to keep a disk busy during a sync. */
    static final long SESSION_BYTES = 4 * 1024 * 1024;

    /** Such a message never waits for other sessions, whose queues may be out of reach. */
    static final int SMALL_BYTES = 64 * 1024;

    private final Sessions sessions;
    private final Alarms alarms;
    private final Arrangement arrangement;
    private final Session.Listener listener;
    private long unansweredBytes;
    private boolean isLarge;
    private boolean waiting;
    private boolean blocked;
    private boolean mayRoute;
    private long resumedAtMillis;

    PublishCredit(Node node, Sessions sessions, Session.Listener listener) {
        this.sessions = sessions;
        this.alarms = node.alarms;
        this.arrangement = node.arrangement;
        this.listener = listener;
    }

    /** If not, the listener hears when it is worth asking again. */
    boolean mayPublish(long sizeBytes) {
        isLarge = sizeBytes > SMALL_BYTES;
        mayRoute = mayRoute || arrangement.mayRoute();
        String reason = mayRoute ? alarms.reason() : "out of touch with a majority of the cluster";
        if (reason != null && !blocked) {
            blocked = true;
            sessions.holdUntilAlarmsClear(this);
            listener.blocked(reason);
        }
        waiting = blocked || !hasCredit();
        return !waiting;
    }

    /** One look at the lease serves for all that had arrived by then. */
    void endOfRead() {
        mayRoute = false;
    }

    /** If not, it will be asked again: after an answer to this session, or else to another. */
    private boolean hasCredit() {
        if (unansweredBytes > 0) {
            return unansweredBytes < SESSION_BYTES && !sessions.areBusy();
        }
        boolean waitsForOthers = isLarge && sessions.areSaturated();
        if (waitsForOthers) {
            sessions.holdUntilAnswered(this);
        }
        return !waitsForOthers;
    }

    void take(long bytes) {
        unansweredBytes += bytes;
        sessions.unansweredBytes += bytes;
    }

    void giveBack(long bytes) {
        take(-bytes);
        sessions.answered();
        resumeIfPossible();
    }

    void alarmsCleared() {
        blocked = false;
        listener.unblocked();
        resumeIfPossible();
    }

    void resumeIfPossible() {
        if (waiting && !blocked && hasCredit()) {
            waiting = false;
            resumedAtMillis = sessions.loop.nowMillis();
            listener.mayPublishAgain();
        }
    }

    /** Since when the client's acknowledgements have been able to get through. */
    long readingSinceMillis() {
        return waiting ? sessions.loop.nowMillis() : resumedAtMillis;
    }

    ConnectionReport.State state() {
        if (alarms.reason() != null) {
            return blocked ? ConnectionReport.State.BLOCKED : ConnectionReport.State.BLOCKING;
        }
        return waiting ? ConnectionReport.State.FLOW : ConnectionReport.State.RUNNING;
    }

    void close() {
        waiting = false;
        sessions.forget(this);
    }
}
