package quarry.topology;

import java.util.HashSet;
import java.util.Set;
import quarry.topology.Change.Effect;

/** Tries changes on a copy of the definitions, by the very rules that will judge them. For any one thread. */
public final class Rehearsal {
    private final Schema<?> real;
    private final Schema<Boolean> copy;

    /** The copy keeps no bindings, which would double the memory of a large import. */
    private final Set<Change.Bind> bound = new HashSet<>();

    public Rehearsal(Schema<?> real) {
        this.real = real;
        this.copy =
                new Schema<>(new Catalog(batch -> {}, Catalog.Keeping.DURABLE), real.exchangeTypes(), queue -> true);
        copy.copyFrom(real);
    }

    /** What the change would do after those before it. Throws the {@code BrokerException} that would refuse it. */
    public Effect apply(Change change) {
        copy.consultPlugins(change);
        if (!(change instanceof Change.Bind bind)) {
            return copy.apply(change, Origin.SINGLE_NODE);
        }
        check(bind);
        Directory<?> vhost = real.findVhost(bind.vhost());
        boolean exists = (vhost != null && vhost.has(bind.binding())) || !bound.add(bind);
        return exists ? Effect.UNCHANGED : Effect.CREATED;
    }

    /** Like {@link #apply}, but it asks no plugin, and so comes out the same on every node. */
    void check(Change change) {
        if (change instanceof Change.Bind bind) {
            copy.topology(bind.vhost()).tryBinding(bind.binding(), bind.session());
        } else {
            copy.apply(change, Origin.SINGLE_NODE);
        }
    }
}
