package quarry.definitions;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import quarry.topology.BindingDefinition;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.Exchange;
import quarry.topology.Limits;
import quarry.topology.Policy;
import quarry.topology.QueueDefinition;

/** The entries of one vhost for an export, with its exchanges and queues as they were when the export began. */
final class VhostContents {
    private static final Comparator<BindingDefinition> BINDING_ORDER = comparing(BindingDefinition::destination)
            .thenComparing(BindingDefinition::target)
            .thenComparing(BindingDefinition::key)
            .thenComparing(binding -> binding.arguments().toString());

    private final Directory<?> vhost;
    private final List<Exchange<?>> exchanges;
    private final List<QueueDefinition> queues;

    VhostContents(Directory<?> vhost) {
        this.vhost = vhost;
        this.exchanges = new ArrayList<>(vhost.exchanges());
        exchanges.sort(comparing(Exchange::name));
        this.queues = vhost.queues().stream()
                .map(DeclaredQueue::definition)
                .filter(queue -> queue.ownership() == QueueDefinition.Ownership.SHARED)
                .filter(queue -> !Draft.isReserved(queue.name()))
                .sorted(comparing(QueueDefinition::name))
                .toList();
    }

    Directory<?> vhost() {
        return vhost;
    }

    Stream<ObjectNode> parameters(Limits limits) {
        List<ObjectNode> parameters = DefinitionJson.parameters(vhost, limits);
        parameters.forEach(parameter -> dropMirroring(parameter.path("value")));
        return parameters.stream();
    }

    Stream<ObjectNode> policies() {
        List<ObjectNode> policies = vhost.policies().all().stream()
                .filter(policy -> policy.kind() == Policy.Kind.USER)
                .map(policy -> DefinitionJson.policy(vhost.name(), policy))
                .toList();
        policies.forEach(VhostContents::dropMirroring);
        return policies.stream();
    }

    /**
     * RabbitMQ 4 refuses the {@code ha-*} keys, which do nothing here either. It also refuses an empty policy, but such a
     * one still shadows those of lower priority, so it gets a key that only restates RabbitMQ's default.
     */
    private static void dropMirroring(JsonNode policy) {
        if (policy.get("definition") instanceof ObjectNode definition) {
            definition.properties().removeIf(key -> key.getKey().startsWith("ha-"));
            if (definition.isEmpty()) {
                definition.put("queue-version", 2);
            }
        }
    }

    Stream<ObjectNode> exchanges() {
        return exchanges.stream()
                .filter(exchange -> !exchange.isBuiltIn())
                .map(exchange -> DefinitionJson.exchange(vhost.name(), exchange.definition()));
    }

    Stream<ObjectNode> queues() {
        return queues.stream().map(queue -> DefinitionJson.queue(vhost.name(), queue));
    }

    Stream<ObjectNode> bindings() {
        Set<String> queueNames = queues.stream().map(QueueDefinition::name).collect(toSet());
        Set<String> exchangeNames = exchanges.stream().map(Exchange::name).collect(toSet());
        return exchanges.stream()
                .flatMap(exchange -> exchange.bindingsFrom().stream().sorted(BINDING_ORDER))
                .filter(binding -> (binding.target() == BindingDefinition.Target.QUEUE ? queueNames : exchangeNames)
                        .contains(binding.destination()))
                .map(binding -> DefinitionJson.binding(vhost.name(), binding));
    }
}
