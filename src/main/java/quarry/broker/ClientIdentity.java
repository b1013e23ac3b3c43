package quarry.broker;

import io.vertx.core.Future;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.ShortString;
import quarry.topology.BindingDefinition;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.DeclaredQueue;
import quarry.topology.NamedClient;
import quarry.topology.NamedClients;
import quarry.topology.Permission.Right;
import quarry.topology.Will;

/** A session's client id, which no other session of its vhost has in the whole cluster, and what is kept under it. */
public final class ClientIdentity {
    /** Longer than it takes a cluster to give up on a node. */
    private static final long MAX_WILL_WAIT_MILLIS = 8000;

    private static final long MAX_POLL_MILLIS = 100;

    /** What becomes of what earlier sessions left under the id. */
    public enum Start {
        AFRESH,
        RESUME
    }

    final String id;

    private final Session session;
    private final NamedClients clients;
    private long expiryMillis;
    private boolean claimed;
    private boolean withdrawsWill;

    ClientIdentity(Session session, String id) {
        this.session = session;
        this.id = id;
        this.clients = session.shard.clients();
    }

    /**
     * Closes any other session with this id, and gives whether an earlier one is resumed whole. By then that one's will
     * is published, so it cannot overtake what the client says now.
     *
     * @param ownQueues those that belong to the id if they exist, as after an import of definitions
     */
    public Future<Boolean> claim(Start start, long keptMillis, @Nullable Will will, List<String> ownQueues) {
        List<String> adopted = ownQueues.stream().filter(this::hasSharedQueue).toList();
        checkMayInherit(start, adopted);
        if (will != null && will.delayMillis() > 0) {
            checkRoomFor(will);
        }
        expiryMillis = keptMillis;
        claimed = true;
        session.shard.node.sessionsOf(session.loop).named.put(sessionId(), session);
        Change claim = new Change.ClaimClient(
                vhost(),
                id,
                session.identity.user(),
                sessionId(),
                start == Start.RESUME,
                keptMillis,
                will,
                adopted,
                session.nowMillis());
        return change(claim)
                .compose(effect -> effect == Effect.UPDATED ? letGoOfDeletedQueues() : Future.succeededFuture(false))
                .compose(isWhole -> afterPredecessorsWill(0).map(isWhole));
    }

    /** Gives whether there were none. A client that took its session for whole would never subscribe again. */
    private Future<Boolean> letGoOfDeletedQueues() {
        List<Future<Effect>> deleted = heldQueues().keySet().stream()
                .filter(queue -> !hasSharedQueue(queue))
                .map(this::letGo)
                .toList();
        return Future.all(deleted).map(deleted.isEmpty());
    }

    /** A delayed will outlasts its connection, so no limit on connections bounds the memory that they take. */
    private void checkRoomFor(Will will) {
        NamedClient before = clients.find(id);
        long growth = will.message().memoryBytes()
                - (before == null
                        ? 0
                        : clients.wills().bytesOf(before.attachment().session()));
        Node node = session.shard.node;
        long pendingBytes = node.vhosts
                .select(null)
                .mapToLong(
                        vhost -> vhost.shardOn(session.loop).clients().wills().pendingBytes())
                .sum();
        if (growth > Math.max(0, node.retainedMemoryBytes - pendingBytes)) {
            throw BrokerException.preconditionFailed("delayed wills have used up QUARRY_RETAINED_MEMORY");
        }
    }

    /** Knowing an id must not give a user what another has subscribed to. */
    private void checkMayInherit(Start start, List<String> adopted) {
        Access access = session.access();
        NamedClient before = clients.find(id);
        Set<String> queues = new HashSet<>(adopted);
        queues.addAll(before == null ? Set.of() : before.queues().keySet());
        if (start == Start.AFRESH) {
            queues.forEach(queue -> access.checkQueue(Right.CONFIGURE, queue));
            return;
        }
        for (String queue : queues) {
            access.checkQueue(Right.READ, queue);
            if (before == null || !before.user().equals(session.identity.user())) {
                bindingsOf(queue)
                        .forEach(binding -> access.checkKey(
                                Right.READ,
                                session.shard.directory.exchange(ShortString.of(binding.source())),
                                binding.key()));
            }
        }
    }

    private Future<Void> afterPredecessorsWill(long waitedMillis) {
        if (!clients.wills().hasOther(id, sessionId()) || waitedMillis > MAX_WILL_WAIT_MILLIS) {
            return Future.succeededFuture();
        }
        long millis = Math.min(1 + waitedMillis / 2, MAX_POLL_MILLIS);
        return session.loop.after(millis).compose(waited -> afterPredecessorsWill(waitedMillis + millis));
    }

    /** The queues that last as long as this id, each with the notes that it was held with. */
    public Map<String, FieldTable> heldQueues() {
        NamedClient client = clients.find(id);
        return client == null ? Map.of() : client.queues();
    }

    /** Whether a queue exists that is not exclusive. */
    public boolean hasSharedQueue(String name) {
        DeclaredQueue<QueueHandle> queue = session.shard.directory.findQueue(name);
        return queue != null && queue.owner() == DeclaredQueue.NOBODY;
    }

    public List<BindingDefinition> bindingsOf(String name) {
        DeclaredQueue<QueueHandle> queue = session.shard.directory.findQueue(name);
        return queue == null ? List.of() : queue.bindingsTo();
    }

    /** Has a queue deleted once no id holds it. Hold it before declaring it, or another's leaving could delete it. */
    public Future<Effect> hold(String queue, FieldTable notes) {
        session.access().checkQueue(Right.CONFIGURE, queue);
        return change(new Change.HoldQueue(vhost(), id, sessionId(), queue, notes));
    }

    public Future<Effect> letGo(String queue) {
        return change(new Change.HoldQueue(vhost(), id, sessionId(), queue, null));
    }

    public void keepFor(long millis) {
        expiryMillis = millis;
    }

    public void withdrawWill() {
        withdrawsWill = true;
    }

    Future<Effect> release() {
        if (!claimed) {
            return Future.succeededFuture(Effect.ABSENT);
        }
        session.shard.node.sessionsOf(session.loop).named.remove(sessionId());
        return insist(
                new Change.ReleaseClient(vhost(), id, sessionId(), expiryMillis, withdrawsWill, session.nowMillis()));
    }

    private Future<Effect> insist(Change change) {
        return change(change)
                .recover(failure -> Question.isUnavailable(failure)
                        ? session.loop.after(MAX_POLL_MILLIS).compose(waited -> insist(change))
                        : Future.failedFuture(failure));
    }

    private Future<Effect> change(Change change) {
        return session.shard.node.arrangement.change(session.loop, change, session.identity.user());
    }

    private String vhost() {
        return session.identity.vhost();
    }

    private long sessionId() {
        return session.identity.session();
    }
}
