package quarry.broker.member;

import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import quarry.broker.Node;
import quarry.broker.loop.Timer;
import quarry.message.LogText;
import quarry.topology.Change;
import quarry.topology.Nodes;
import quarry.topology.Nodes.Standing;

/** Keeps the cluster's record of who takes part true to life, and acts on this node's own. For the definitions' loop. */
final class Attendance {
    private static final Logger LOG = Logger.getLogger(Attendance.class);

    /** A node that has been silent for this long loses its transient queues, and when it returns, its connections. */
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** A new leader may itself be the one that was cut off, so it listens for a while before it judges. */
    private static final long NEW_LEADER_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);

    /** Clocks do not run at quite the same speed. */
    private static final long LEASE_OVER_NANOS = Lease.NANOS + Lease.NANOS / 20;

    private record Waiter(long version, long deadlineNanos, Runnable action) {}

    private final Node node;
    private final Member member;
    private final Timer timer;
    private final Deque<Waiter> waiters = new ArrayDeque<>();
    private final Map<String, Long> lostAtNanos = new HashMap<>();
    private final Set<String> accused = new HashSet<>();
    private volatile Standing standing = Standing.LOST;
    private long followingAtNanos = System.nanoTime();
    private long lookedAtNanos = followingAtNanos;
    private boolean started;
    private boolean arriving;
    private boolean outOfTouch;

    /** Outlasts being lost: only a revival or a restart ends it. */
    private boolean drained;

    Attendance(Node node, Member member) {
        this.node = node;
        this.member = member;
        this.timer = new Timer(node.definitions.loop, this::releaseWaiters);
    }

    /** For any thread. */
    Standing standing() {
        return standing;
    }

    boolean isDrained() {
        return drained;
    }

    private void noteIfDrained(Standing recorded) {
        if (recorded.takesPart()) {
            drained = recorded == Standing.DRAINED;
        }
    }

    Future<Void> arrive() {
        started = true;
        arriving = true;
        standing = Standing.LOST;
        return member.changes.reincarnate().onSuccess(admitted -> {
            arriving = false;
            review();
        });
    }

    Future<Void> leave() {
        started = false;
        standing = Standing.LEFT;
        return member.changes
                .insist(new Change.SetStanding(node.name, member.changes.incarnation(), Standing.LEFT))
                .mapEmpty();
    }

    /** A snapshot has replaced the definitions, and may hide what became of this node's last entry. */
    void reloaded() {
        if (started && arriving) {
            member.changes.resolveArrival();
        } else if (started) {
            noteIfDrained(node.schema().nodes().standingOf(node.name, member.changes.incarnation()));
            comeBack();
        }
    }

    /** An entry has been applied. */
    void review() {
        Nodes nodes = node.schema().nodes();
        nodes.all()
                .forEach((name, entry) -> lostAtNanos.compute(
                        name,
                        (same, since) -> entry.standing() != Standing.LOST
                                ? null
                                : Objects.requireNonNullElse(since, System.nanoTime())));
        releaseWaiters();
        Standing now = nodes.standingOf(node.name, member.changes.incarnation());
        if (!started || arriving || now == standing) {
            return;
        }
        standing = now;
        noteIfDrained(now);
        if (now == Standing.PRESENT) {
            member.cluster.resumeLeading();
            member.peers.announce();
        } else if (now == Standing.DRAINED) {
            LOG.info("This node is drained for maintenance");
            node.definitions
                    .loop
                    .resume(member.cluster.stopLeading())
                    .onComplete(done -> node.evictAll(node.vhosts.select(null), "Node was put into maintenance mode"));
        } else {
            comeBack();
        }
    }

    void setOutOfTouch(boolean now) {
        if (now && !outOfTouch) {
            node.definitions.loop.resume(member.cluster.stopLeading());
        } else if (!now && outOfTouch && standing == Standing.PRESENT && !member.isLeaving()) {
            member.cluster.resumeLeading();
        }
        outOfTouch = now;
    }

    private void comeBack() {
        LOG.warn("The cluster went on without this node, which closes its connections and joins again");
        node.evictAll(node.vhosts.select(null), "node '" + node.name + "' was cut off from its cluster");
        arrive();
    }

    /** Called a few times a second. The leader of the definitions has the silent nodes declared lost. */
    void lookForTheLost() {
        long now = System.nanoTime();
        // After a pause of its own, everybody seems silent.
        if (!member.cluster.leadsDefinitions() || now - lookedAtNanos > NEW_LEADER_NANOS) {
            followingAtNanos = now;
        }
        lookedAtNanos = now;
        if (now - followingAtNanos < NEW_LEADER_NANOS || !standing.takesPart()) {
            return;
        }
        node.schema().nodes().all().forEach((name, entry) -> {
            boolean silent = !name.equals(node.name) && member.peers.silenceNanos(name) > SILENCE_NANOS;
            if (silent && entry.standing().takesPart() && accused.add(name)) {
                LOG.warn(LogText.of("Node '" + name + "' is lost: its exclusive and transient queues are deleted"));
                node.change(new Change.SetStanding(name, entry.incarnation(), Standing.LOST), Node.INTERNAL_USER)
                        .onComplete(done -> accused.remove(name));
            }
        });
    }

    /** Runs an action once every other node goes by a version that this one has just applied, or has lost its lease. */
    void whenInForce(long version, Runnable action) {
        waiters.add(new Waiter(version, System.nanoTime() + LEASE_OVER_NANOS, action));
        releaseWaiters();
    }

    void releaseWaiters() {
        for (Waiter first = waiters.peek(); first != null; first = waiters.peek()) {
            long remainingNanos = remainingNanos(first);
            if (remainingNanos > 0) {
                timer.runWithin(remainingNanos);
                return;
            }
            waiters.remove().action.run();
        }
    }

    private long remainingNanos(Waiter waiter) {
        long now = System.nanoTime();
        long longest = 0;
        for (var other : node.schema().nodes().all().entrySet()) {
            String name = other.getKey();
            if (!name.equals(node.name)
                    && other.getValue().standing() != Standing.LEFT
                    && member.peers.versionOf(name) < waiter.version) {
                Long lostAt = lostAtNanos.get(name);
                longest = Math.max(longest, (lostAt == null ? waiter.deadlineNanos : lostAt + LEASE_OVER_NANOS) - now);
            }
        }
        return Math.min(longest, waiter.deadlineNanos - now);
    }
}
