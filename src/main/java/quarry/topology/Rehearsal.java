package quarry.topology;

import quarry.topology.Change.Effect;

/** Tries changes on a copy of the definitions, by the very rules that will judge them. For any one thread. */
public final class Rehearsal {
    private final Schema<?> real;
    private final Schema<Boolean> copy;

    public Rehearsal(Schema<?> real) {
        this.real = real;
        this.copy =
                new Schema<>(new Catalog(batch -> {}, Catalog.Keeping.DURABLE), real.exchangeTypes(), queue -> true);
        copy.copyFrom(real);
    }

    /** What the change would do after those before it. Throws the {@code BrokerException} that would refuse it. */
    public Effect apply(Change change) {
        copy.consultPlugins(change);
        return applyWithoutPlugins(change);
    }

    Effect applyWithoutPlugins(Change change) {
        Effect effect = copy.apply(change, Origin.SINGLE_NODE);
        if (change instanceof Change.Bind bind) {
            Directory<?> vhost = real.findVhost(bind.vhost());
            return vhost != null && vhost.has(bind.binding()) ? Effect.UNCHANGED : effect;
        }
        return effect;
    }
}
