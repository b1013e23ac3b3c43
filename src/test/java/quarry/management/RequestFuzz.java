package quarry.management;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.MultiMap;
import java.util.List;
import quarry.definitions.JsonFields;
import quarry.fuzz.FuzzTarget;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.Messages;
import quarry.message.ShortString;
import quarry.topology.BindingDefinition;

/** Reads an input as a path, a binding's key, a message to publish, and a content type with its upload. */
public final class RequestFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts(
                "exchanges/%2F//bindings/a+b;c/%C3%A9/",
                "orders.%2A~0123456789abcdef",
                "{\"routing_key\":\"k\",\"payload\":\"YQ==\",\"payload_encoding\":\"base64\",\"properties\":"
                        + "{\"priority\":1,\"timestamp\":2,\"type\":\"t\",\"headers\":{\"a\":[1.5,null,{\"b\":true}]}}}",
                "multipart/form-data; boundary=b; charset=utf-8~~--b\r\nContent-Disposition: form-data; name=\"file\"; "
                        + "filename=\"a.yaml\"\r\nContent-Type: text/yaml; charset=utf-8\r\n"
                        + "Content-Transfer-Encoding: binary\r\nContent-Length: 2\r\n\r\n{}\r\n--b--\r\n");
    }

    @Override
    public void accept(byte[] input) {
        String asSent = new String(input, ISO_8859_1);
        unlessRefused(() -> route("/api/" + asSent, new String(input, UTF_8)));
        unlessRefused(() -> MessageJson.describe(MessageJson.toPublish("", new JsonFields(Json.parse(input))), false));
        List<byte[]> parts = FuzzTarget.parts(input);
        // Netty lets no other header through.
        String contentType = new String(parts.get(0), ISO_8859_1)
                .replaceAll("\\p{Cntrl}", "")
                .trim();
        unlessRefused(() -> Uploads.read(contentType, parts.get(parts.size() - 1)));
        nameBinding(ShortString.abbreviating(new String(input, UTF_8)));
    }

    private static void route(String path, String query) {
        MultiMap parameters = MultiMap.caseInsensitiveMultiMap().add(query, query);
        assertThat(new RequestPath(path).forRouting(parameters).getRawPath()).startsWith("/api");
    }

    private static void nameBinding(ShortString key) {
        for (FieldTable arguments : List.of(FieldTable.EMPTY, Messages.table("a", 1))) {
            var binding = new BindingDefinition("e", BindingDefinition.Target.QUEUE, "q", key, arguments);
            assertThat(PropertiesKey.names(PropertiesKey.of(binding), binding)).isTrue();
            assertThat(PropertiesKey.names(key + "~!", binding)).isFalse();
        }
    }

    private static void unlessRefused(Runnable reading) {
        try {
            reading.run();
        } catch (ApiException | BrokerException refused) {
            assertThat(refused.getMessage()).isNotBlank();
        }
    }
}
