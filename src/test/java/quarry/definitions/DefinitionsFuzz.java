package quarry.definitions;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import quarry.fuzz.FuzzTarget;

/** Imports an input as JSON and as YAML, into a broker and into a vhost. What is taken must apply, and export. */
public final class DefinitionsFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        Stream<byte[]> files = Stream.of("shop.yaml", "rabbitmq-3-shape.json", "rabbitmq-4.2.5-export.json")
                .map(name -> Sandbox.resource(name).content());
        List<byte[]> small = FuzzTarget.texts(
                "queues:\n- &q {name: q, arguments: {x-max-length: 0x10, a: [1.5e3, ~, !!str 1]}}\n- {<<: *q, name: r}\n",
                "policies: [{name: p, pattern: '^a', priority: 1, apply-to: queues, definition: {expires: 1}}]\n---\n{}",
                "{\"exchanges\":[{\"name\":\"e\",\"type\":\"x-consistent-hash\"}],\"queues\":[{\"name\":\"q\"}],"
                        + "\"bindings\":[{\"source\":\"e\",\"destination\":\"q\",\"destination_type\":\"queue\","
                        + "\"routing_key\":\"1\"}]}",
                "{\"users\":[{\"name\":\"u\",\"password\":\"p\",\"tags\":\"a,b\",\"limits\":{\"max-channels\":1}}]}");
        return Stream.concat(files, small.stream()).toList();
    }

    @Override
    public void accept(byte[] input) {
        for (Format format : Format.values()) {
            load(new Source(null, format, input), null);
            load(new Source(null, format, input), "/");
        }
    }

    private static void load(Source source, String vhost) {
        Sandbox sandbox = new Sandbox();
        Import prepared;
        try {
            prepared = vhost == null ? sandbox.prepare(source) : sandbox.prepareIn(vhost, source);
        } catch (ImportException refused) {
            assertThat(refused.reason()).isNotBlank();
            return;
        }
        assertThat(Sandbox.tree(prepared.report()).has("changes")).isTrue();
        sandbox.apply(prepared);
        new Sandbox().load(new Source(null, source.format(), Export.ofBroker(sandbox.schema, source.format())));
    }
}
