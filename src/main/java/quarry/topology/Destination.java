package quarry.topology;

import java.util.HashSet;
import java.util.Set;

/** What a binding leads to. {@code Q} is the handle through which a queue is reached. */
public abstract sealed class Destination<Q> permits Exchange, DeclaredQueue {
    /** For the changing thread only. */
    final Set<Bindings.Binding<Q>> inbound = new HashSet<>(0);

    private final String description;

    Destination(String description) {
        this.description = description;
    }

    static String describe(String kind, String name, String vhost) {
        return kind + " '" + name + "' in vhost '" + vhost + "'";
    }

    abstract boolean survivesRestart();

    /** How errors name it, as in {@code queue 'orders' in vhost '/'}. */
    @Override
    public String toString() {
        return description;
    }
}
