package quarry.topology;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What a binding leads to. {@code Q} is the handle through which a queue is reached. */
public abstract sealed class Destination<Q> permits Exchange, DeclaredQueue {
    final Set<Bindings.Binding<Q>> inbound = ConcurrentHashMap.newKeySet(0);

    /** Whether the store has a record of it. */
    final boolean isStored;

    private final String name;
    private final String vhost;
    private final String description;

    Destination(String kind, String name, String vhost, boolean isStored) {
        this.name = name;
        this.vhost = vhost;
        this.description = describe(kind, name, vhost);
        this.isStored = isStored;
    }

    public static String describe(String kind, String name, String vhost) {
        return kind + " '" + name + "' in vhost '" + vhost + "'";
    }

    public String name() {
        return name;
    }

    public String vhost() {
        return vhost;
    }

    /** The bindings that lead here, without a queue's implicit one from the default exchange. */
    public List<BindingDefinition> bindingsTo() {
        return inbound.stream().map(binding -> binding.definition).toList();
    }

    /** How errors name it, as in {@code queue 'orders' in vhost '/'}. */
    @Override
    public String toString() {
        return description;
    }
}
