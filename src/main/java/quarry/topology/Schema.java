package quarry.topology;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.routing.ExchangeTypes;
import quarry.store.StoreReader;
import quarry.topology.Catalog.Kind;
import quarry.topology.Change.Effect;

/** All definitions. One thread applies changes, and any thread may look them up. */
public final class Schema<Q> {
    public static final String DEFAULT_VHOST = "/";

    private final Catalog catalog;
    private final Lifecycle<Q> lifecycle;
    private final ExchangeTypes exchangeTypes;
    private final Accounts accounts;
    private final Limits limits;
    private final GlobalParameters parameters;
    private final Nodes nodes;
    private final Map<String, Topology<Q>> vhosts = new ConcurrentHashMap<>();

    /** Only in a rehearsal. */
    private final Map<String, Directory<?>> uncopied = new HashMap<>(0);

    public Schema(Catalog catalog, ExchangeTypes exchangeTypes, Lifecycle<Q> lifecycle) {
        this.exchangeTypes = exchangeTypes;
        this.catalog = catalog;
        this.lifecycle = lifecycle;
        this.accounts = new Accounts(catalog);
        this.limits = new Limits(catalog);
        this.parameters = new GlobalParameters(catalog);
        this.nodes = new Nodes(catalog, this::forgetNode);
    }

    private void forgetNode(String gone) {
        deleteTransient(
                queue -> queue.home().equals(gone) || queue.ownerNode().equals(gone),
                exchange -> exchange.delayQueue != null
                        && exchange.delayQueue.placement().home().equals(gone));
        // The cluster's first node may have run alone before.
        abandonClients(node -> node.equals(gone) || node.equals(Origin.SINGLE_NODE.node()));
    }

    void abandonClients(Predicate<String> ofNodes) {
        vhosts.values().forEach(topology -> topology.directory().clients().abandon(ofNodes));
        lifecycle.reviewDepartures();
    }

    /** A vhost that is gone has taken its clients along. */
    Effect changeClients(String vhost, Function<NamedClients, Effect> change) {
        Directory<Q> directory = findVhost(vhost);
        lifecycle.reviewDepartures();
        return directory == null ? Effect.ABSENT : change.apply(directory.clients());
    }

    long retainedBytes() {
        return vhosts.values().stream()
                .mapToLong(topology -> topology.directory().retained().memoryBytes())
                .sum();
    }

    /** Reads what is stored, and changes nothing of it. */
    public void recover(StoreReader reader) {
        catalog.recover(reader);
        accounts.recover(reader);
        limits.recover(reader);
        parameters.recover(reader);
        nodes.recover(reader);
        Catalog.forEach(
                reader,
                Kind.VHOST.key(),
                (key, fields) ->
                        addVhost(VhostDefinition.read(key.readText(), fields)).recover(reader));
    }

    public Catalog catalog() {
        return catalog;
    }

    public ExchangeTypes exchangeTypes() {
        return exchangeTypes;
    }

    public Accounts accounts() {
        return accounts;
    }

    public Limits limits() {
        return limits;
    }

    public GlobalParameters parameters() {
        return parameters;
    }

    public Nodes nodes() {
        return nodes;
    }

    /** Sorted by name. */
    public List<Directory<Q>> vhosts() {
        return vhosts.values().stream()
                .map(Topology::directory)
                .sorted(Comparator.comparing(Directory::name))
                .toList();
    }

    public @Nullable Directory<Q> findVhost(String name) {
        Topology<Q> topology = vhosts.get(name);
        return topology == null ? null : topology.directory();
    }

    public Directory<Q> vhost(String name) {
        return topology(name).directory();
    }

    Topology<Q> topology(String vhost) {
        Topology<Q> topology = vhosts.get(vhost);
        if (topology == null) {
            throw new BrokerException(ReplyCode.NOT_FOUND, "no vhost '" + vhost + "'");
        }
        Directory<?> original = uncopied.isEmpty() ? null : uncopied.remove(vhost);
        if (original != null) {
            topology.copyFrom(original);
        }
        return topology;
    }

    /**
     * Lets this node's plugins refuse a change before it is submitted. They have no say when it is applied, since that
     * must go the same way on every node. For any thread.
     */
    public void consultPlugins(Change change) {
        if (change instanceof Change.DeclareExchange declaration) {
            exchangeTypes.checkExchange(
                    declaration.exchange().type(), declaration.exchange().arguments());
        } else if (change instanceof Change.Bind bind) {
            BindingDefinition binding = bind.binding();
            ExchangeDefinition source =
                    vhost(bind.vhost()).namedExchange(binding.source()).definition();
            exchangeTypes.checkBinding(source.type(), source.arguments(), binding.key(), binding.arguments());
        }
    }

    /** Makes a change and submits it as one batch. The caller answers its client once that is synced. */
    public Effect apply(Change change, Origin origin) {
        catalog.origin = origin;
        Effect effect = change.applyTo(this);
        catalog.commit();
        return effect;
    }

    Effect applyAll(List<Change> changes) {
        Rehearsal rehearsal = new Rehearsal(this);
        changes.forEach(rehearsal::check);
        // Only operators make these, and need them most when clients have filled the memory.
        catalog.origin = catalog.origin.withRoom(true);
        changes.forEach(change -> change.applyTo(this));
        return Effect.UPDATED;
    }

    /** Takes over all but the bindings, of which there may be millions. A vhost's content follows when it is needed. */
    void copyFrom(Schema<?> other) {
        accounts.copyFrom(other.accounts);
        limits.copyFrom(other.limits);
        parameters.copyFrom(other.parameters);
        for (Directory<?> vhost : other.vhosts()) {
            addVhost(vhost.definition());
            uncopied.put(vhost.name(), vhost);
        }
    }

    Effect setUp(String vhost, @Nullable User user) {
        catalog.migrate();
        if (catalog.isUnused()) {
            catalog.allocateQueueId(true);
            putVhost(VhostDefinition.named(vhost));
        }
        if (user != null && !catalog.hadUser()) {
            accounts.putUser(user);
            if (vhosts.containsKey(vhost)) {
                accounts.putPermission(Permission.full(vhost, user.name()));
            }
        }
        return Effect.UPDATED;
    }

    Effect putVhost(VhostDefinition definition) {
        catalog.put(Kind.VHOST.key().writeText(definition.name()), definition.fields());
        Directory<Q> existing = findVhost(definition.name());
        if (existing == null) {
            addVhost(definition);
            catalog.announce("vhost.created", "name", definition.name());
            return Effect.CREATED;
        }
        Effect effect = Effect.ofPut(existing.definition, definition);
        existing.definition = definition;
        return effect;
    }

    private Topology<Q> addVhost(VhostDefinition definition) {
        Topology<Q> topology = new Topology<>(definition, catalog, limits, exchangeTypes, lifecycle);
        lifecycle.open(topology.directory());
        vhosts.put(definition.name(), topology);
        return topology;
    }

    Effect deleteVhost(String name) {
        Topology<Q> topology = vhosts.remove(name);
        if (topology == null) {
            return Effect.ABSENT;
        }
        uncopied.remove(name);
        accounts.deleteAllFor(name);
        limits.clear(name, Limit::isPerVhost);
        catalog.delete(Kind.VHOST.key().writeText(name));
        topology.deleteEverything();
        catalog.announce("vhost.deleted", "name", name);
        lifecycle.close(topology.directory());
        return Effect.DELETED;
    }

    Effect deleteUser(String name) {
        Effect effect = accounts.deleteUser(name);
        if (effect == Effect.DELETED) {
            limits.clear(name, limit -> !limit.isPerVhost());
        }
        return effect;
    }

    Effect setLimit(Limit limit, String subject, long value) {
        if (limit.isPerVhost()) {
            topology(subject);
        } else {
            accounts.checkExists(subject);
        }
        return limits.set(limit, subject, value);
    }

    Effect deleteTransient(Predicate<Placement> queues, Predicate<Exchange<?>> exchanges) {
        vhosts.values().forEach(topology -> topology.deleteTransient(queues, exchanges));
        return Effect.DELETED;
    }
}
