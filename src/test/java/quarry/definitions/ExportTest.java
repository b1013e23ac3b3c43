package quarry.definitions;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.definitions.Sandbox.json;
import static quarry.definitions.Sandbox.resource;
import static quarry.definitions.Sandbox.tree;
import static quarry.definitions.Sandbox.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import quarry.message.FieldTable;
import quarry.message.ShortString;
import quarry.topology.BindingDefinition;
import quarry.topology.Change;
import quarry.topology.Durability;
import quarry.topology.Lifetime;
import quarry.topology.Origin;
import quarry.topology.QueueDefinition;
import quarry.topology.QueueDefinition.Ownership;

class ExportTest {
    private final Sandbox broker = new Sandbox();

    @ParameterizedTest
    @EnumSource
    void anExportRebuildsTheSameDefinitions(Format format) {
        ObjectNode awkward = JsonNodeFactory.instance.objectNode();
        List.of("", "<<", "null", "no", "7", "1.5", "a: b", "#", "*", " ", "\n\t\\\"", "\u0001\u0085\u2028", "🐇")
                .forEach(text -> awkward.put(text, text));
        awkward.putArray("numbers")
                .add(1e300)
                .add(-1e-7)
                .add(0.1)
                .add(Long.MIN_VALUE)
                .addNull();
        broker.load(
                resource("shop.yaml"), json("{\"global_parameters\":[{\"name\":\"p\",\"value\":" + awkward + "}]}"));

        Source export = new Source(null, format, Export.ofBroker(broker.schema, format));

        assertThat(new Sandbox().load(export).export()).isEqualTo(broker.export());
        assertThat(broker.prepare(export).changes()).isEmpty();
    }

    @Test
    void aQueueKeepsItsTypeInAVhostWithAnotherDefault() {
        broker.load(yaml("""
                vhosts: [{name: safe, default_queue_type: quorum}]
                queues: [{vhost: /, name: q}]
                """));
        byte[] export = Export.ofVhost(broker.schema.vhost("/"), broker.schema, Format.JSON);

        broker.apply(
                broker.prepareIn("safe", new Source(null, Format.JSON, export)).requireAllSupported());

        assertThat(tree(export).findValues("vhost")).isEmpty();
        assertThat(broker.export().get("queues").findValuesAsText("x-queue-type"))
                .containsExactly("classic", "classic");
    }

    @Test
    void aConnectionsOwnQueuesAreLeftOutWithTheirBindings() {
        var mine = new QueueDefinition(
                "mine", Durability.DURABLE, Lifetime.UNTIL_DELETED, Ownership.EXCLUSIVE, FieldTable.EMPTY);
        var madeUp = new QueueDefinition(
                "amq.gen-1", Durability.DURABLE, Lifetime.UNTIL_DELETED, Ownership.SHARED, FieldTable.EMPTY);
        for (QueueDefinition queue : List.of(mine, madeUp)) {
            var binding = new BindingDefinition(
                    "amq.fanout", BindingDefinition.Target.QUEUE, queue.name(), ShortString.EMPTY, FieldTable.EMPTY);
            broker.schema.apply(new Change.DeclareServerNamedQueue("/", queue, 1), Origin.SINGLE_NODE);
            broker.schema.apply(new Change.Bind("/", binding, 1), Origin.SINGLE_NODE);
        }

        assertThat(broker.export()).isEqualTo(new Sandbox().export());
    }

    @Test
    void mirroringKeysAreDroppedButTheirPolicyKeepsItsPlace() {
        JsonNode export = broker.load(resource("rabbitmq-3-shape.json")).export();

        assertThat(export.toString()).doesNotContain("\"ha-");
        assertThat(export.get("policies").findValuesAsText("name")).containsExactly("lazy", "mirror");
        assertThat(export.at("/policies/1/definition")).isEqualTo(tree("{\"queue-version\": 2}"));
    }
}
