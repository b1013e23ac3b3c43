package quarry.definitions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import quarry.routing.ExchangeTypes;
import quarry.topology.Catalog;
import quarry.topology.Change;
import quarry.topology.Origin;
import quarry.topology.Schema;

/** A broker's definitions without the broker. It starts with the vhost "/" and no user. */
final class Sandbox {
    final Schema<Boolean> schema =
            new Schema<>(new Catalog(batch -> {}, Catalog.Keeping.DURABLE), ExchangeTypes.BUILT_IN, queue -> true);

    Sandbox() {
        schema.apply(new Change.SetUp(Schema.DEFAULT_VHOST, null), Origin.SINGLE_NODE);
    }

    static Source yaml(String text) {
        return new Source(null, Format.YAML, text.getBytes(UTF_8));
    }

    static Source json(String text) {
        return new Source(null, Format.JSON, text.getBytes(UTF_8));
    }

    static Source resource(String name) {
        try (InputStream in = Sandbox.class.getResourceAsStream("/definitions/" + name)) {
            return Source.named(name, in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JsonNode tree(byte[] json) {
        try {
            return new ObjectMapper().readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JsonNode tree(String json) {
        return tree(json.getBytes(UTF_8));
    }

    Import prepare(Source... sources) {
        return Import.prepare(Draft.of(List.of(sources), null, schema), List.of(), schema);
    }

    Import prepareIn(String vhost, Source source) {
        return Import.intoVhost(List.of(source), vhost, schema);
    }

    Sandbox load(Source... sources) {
        return apply(prepare(sources).requireAllSupported());
    }

    /** Into the vhost "/". */
    Sandbox loadIn(Source source) {
        return apply(prepareIn("/", source).requireAllSupported());
    }

    Sandbox apply(Import prepared) {
        schema.apply(new Change.All(prepared.changes()), Origin.SINGLE_NODE);
        return this;
    }

    ImportException refusal(Source... sources) {
        return catchThrowableOfType(ImportException.class, () -> load(sources));
    }

    JsonNode export() {
        return tree(Export.ofBroker(schema, Format.JSON));
    }
}
