package quarry.topology;

import java.util.List;
import java.util.function.Consumer;
import quarry.plugin.Router;

/** Adds and removes one vhost's bindings, in the routers and in the store. */
final class Bindings<Q> {
    /** Compared by identity. */
    static final class Binding<Q> {
        final BindingDefinition definition;
        final Exchange<Q> source;
        final Destination<Q> destination;
        final Router.Route route;

        private Binding(BindingDefinition definition, Exchange<Q> source, Destination<Q> destination) {
            this.definition = definition;
            this.source = source;
            this.destination = destination;
            this.route = source.router.bind(definition.key(), definition.arguments(), destination);
        }

        boolean isStored() {
            return source.isStored && destination.isStored;
        }
    }

    private final Catalog catalog;
    private final VhostRecords records;
    private final Consumer<Exchange<Q>> onLastRemoved;

    /** {@code onLastRemoved} hears of each exchange that has just lost its last binding. */
    Bindings(Catalog catalog, VhostRecords records, Consumer<Exchange<Q>> onLastRemoved) {
        this.catalog = catalog;
        this.records = records;
        this.onLastRemoved = onLastRemoved;
    }

    /** Returns whether the binding is new. */
    boolean add(BindingDefinition definition, Exchange<Q> source, Destination<Q> destination) {
        boolean isNew = !source.outbound.containsKey(definition);
        if (isNew) {
            catalog.origin.checkRoomFor("binding");
            records.created(restore(definition, source, destination));
        }
        return isNew;
    }

    Binding<Q> restore(BindingDefinition definition, Exchange<Q> source, Destination<Q> destination) {
        Binding<Q> binding = new Binding<>(definition, source, destination);
        source.outbound.put(definition, binding);
        destination.inbound.add(binding);
        catalog.countMemory(Weights.of(definition, source));
        return binding;
    }

    void remove(BindingDefinition definition, Exchange<Q> source) {
        Binding<Q> binding = source.outbound.remove(definition);
        if (binding == null) {
            return;
        }
        catalog.countMemory(-Weights.of(definition, source));
        binding.route.remove();
        binding.destination.inbound.remove(binding);
        records.deleted(binding);
        if (source.outbound.isEmpty()) {
            onLastRemoved.accept(source);
        }
    }

    void removeAllTo(Destination<Q> destination) {
        List.copyOf(destination.inbound).forEach(binding -> remove(binding.definition, binding.source));
    }

    void removeAllFrom(Exchange<Q> source) {
        List.copyOf(source.outbound.keySet()).forEach(definition -> remove(definition, source));
    }
}
