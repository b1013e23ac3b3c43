package quarry.topology;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.message.ReplyCode;
import quarry.store.StoreReader;
import quarry.topology.Catalog.Kind;
import quarry.topology.Change.Effect;
import quarry.topology.NamedClient.Attachment;

/** One vhost's client ids: which session has each, and how long it is kept without one. Changes bring the time along. */
public final class NamedClients {
    /** What becomes of the rest of the vhost. */
    interface Consequences {
        void superseded(String clientId, long session);

        void unheld(String queue);
    }

    /** A client's record is written whole for each queue that it takes. */
    private static final int MAX_QUEUES_PER_CLIENT = 256;

    /** Such a will counts as a part of its connection, which has a limit of its own. */
    private static final int SMALL_WILL_BYTES = 1024;

    private final Catalog catalog;
    private final String vhost;
    private final Consequences consequences;
    private final Wills wills;
    private final Map<String, NamedClient> byId = new ConcurrentHashMap<>();
    private final Map<String, Integer> holderCounts = new HashMap<>();
    private final NavigableSet<NamedClient> away =
            new TreeSet<>(Comparator.comparing(NamedClient::attachment, Attachment.BY_TIME));

    NamedClients(Catalog catalog, String vhost, Consequences consequences) {
        this.catalog = catalog;
        this.vhost = vhost;
        this.consequences = consequences;
        this.wills = new Wills(catalog, vhost);
    }

    public static BrokerException takenOver(String id) {
        return new BrokerException(
                ReplyCode.RESOURCE_LOCKED, "another connection has taken the client id '" + id + "'");
    }

    /** For any thread. */
    public @Nullable NamedClient find(String id) {
        return byId.get(id);
    }

    /** Those without a session, the first to expire first. For the thread that changes the definitions. */
    public Iterable<NamedClient> away() {
        return away;
    }

    public Wills wills() {
        return wills;
    }

    void recover(StoreReader reader) {
        Catalog.forEach(reader, prefix(), (key, fields) -> {
            NamedClient client = NamedClient.read(key.readText(), fields);
            show(client.id(), client);
        });
        wills.recover(reader);
    }

    Effect claim(Change.ClaimClient claim) {
        NamedClient before = byId.get(claim.id());
        Will will = claim.will();
        if ((before == null && claim.expiryMillis() > 0)
                || (will != null && will.message().memoryBytes() > SMALL_WILL_BYTES)) {
            catalog.origin.checkRoomFor("session");
        }
        boolean resumed =
                claim.resumes() && (before == null ? !claim.adopted().isEmpty() : isKept(before, claim.nowMillis()));
        long predecessor =
                before == null ? DeclaredQueue.NOBODY : before.attachment().session();
        if (before != null && before.attachment().dueAtMillis() == Attachment.CONNECTED) {
            consequences.superseded(claim.id(), predecessor);
        }
        wills.supersede(predecessor, resumed, claim.nowMillis());

        Attachment attachment = new Attachment(claim.session(), catalog.origin.node(), Attachment.CONNECTED);
        Map<String, FieldTable> queues = new HashMap<>(before == null ? Map.of() : before.queues());
        claim.adopted().forEach(queue -> queues.putIfAbsent(queue, FieldTable.EMPTY));
        NamedClient client =
                new NamedClient(claim.id(), claim.user(), attachment, claim.expiryMillis(), Map.copyOf(queues));
        put(claim.id(), client);
        if (!resumed && !queues.isEmpty()) {
            put(claim.id(), client.holding(Map.of()));
        }
        if (claim.will() != null) {
            wills.put(new Wills.Entry(claim.id(), attachment, claim.will()));
        }
        return resumed ? Effect.UPDATED : Effect.CREATED;
    }

    private static boolean isKept(NamedClient client, long nowMillis) {
        return client.attachment().isReleased()
                ? client.attachment().dueAtMillis() > nowMillis
                : client.expiryMillis() > 0;
    }

    Effect hold(String id, long session, String queue, @Nullable FieldTable notes) {
        NamedClient client = find(id, session);
        if (client == null) {
            throw takenOver(id);
        }
        Map<String, FieldTable> queues = new HashMap<>(client.queues());
        queues.compute(queue, (same, old) -> notes);
        if (queues.size() > MAX_QUEUES_PER_CLIENT) {
            throw BrokerException.preconditionFailed(
                    "client '" + id + "' has " + MAX_QUEUES_PER_CLIENT + " queues already");
        }
        put(id, client.holding(queues));
        return Effect.UPDATED;
    }

    Effect release(Change.ReleaseClient release) {
        if (release.withdrawsWill()) {
            wills.remove(release.session());
        }
        wills.release(release.session(), release.expiryMillis(), release.nowMillis());
        NamedClient client = find(release.id(), release.session());
        if (client == null || client.attachment().isReleased()) {
            return Effect.ABSENT;
        }
        Attachment released = client.attachment().dueAt(release.nowMillis() + release.expiryMillis());
        put(client.id(), release.expiryMillis() == 0 ? null : client.with(released, release.expiryMillis()));
        return Effect.UPDATED;
    }

    Effect expire(String id, long session) {
        NamedClient client = find(id, session);
        if (client != null) {
            put(id, null);
        }
        return Effect.ofDelete(client);
    }

    /** The sessions of some nodes are gone. */
    void abandon(Predicate<String> nodes) {
        Predicate<Attachment> isGone = one -> one.dueAtMillis() == Attachment.CONNECTED && nodes.test(one.node());
        wills.abandon(isGone);
        byId.values().stream()
                .filter(client -> isGone.test(client.attachment()))
                .toList()
                .forEach(client -> put(
                        client.id(),
                        client.with(client.attachment().dueAt(Attachment.ABANDONED), client.expiryMillis())));
    }

    void deleteAll() {
        List.copyOf(byId.keySet()).forEach(id -> put(id, null));
        wills.deleteAll();
    }

    private @Nullable NamedClient find(String id, long session) {
        NamedClient client = byId.get(id);
        return client != null && client.attachment().session() == session ? client : null;
    }

    private void put(String id, @Nullable NamedClient client) {
        NamedClient before = show(id, client);
        if (client != null && catalog.stores(client.leavesTraces())) {
            catalog.put(prefix().writeText(id), client.fields());
        } else if (before != null && catalog.stores(before.leavesTraces())) {
            catalog.delete(prefix().writeText(id));
        }
    }

    private @Nullable NamedClient show(String id, @Nullable NamedClient client) {
        NamedClient before = client == null ? byId.remove(id) : byId.put(id, client);
        catalog.countMemory(Weights.of(client) - Weights.of(before));
        if (before != null) {
            away.remove(before);
        }
        if (client != null) {
            client.queues().keySet().forEach(queue -> holderCounts.merge(queue, 1, Integer::sum));
            if (client.attachment().dueAtMillis() != Attachment.CONNECTED) {
                away.add(client);
            }
        }
        if (before != null) {
            before.queues().keySet().forEach(this::letGo);
        }
        return before;
    }

    private void letGo(String queue) {
        if (holderCounts.computeIfPresent(queue, (same, count) -> count == 1 ? null : count - 1) == null) {
            consequences.unheld(queue);
        }
    }

    private ByteWriter prefix() {
        return Kind.CLIENT.key().writeText(vhost);
    }
}
