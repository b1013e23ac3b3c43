package quarry.operator.crd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.PrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import quarry.ctl.Api;
import quarry.ctl.Route;

@Group(QuarryResource.GROUP)
@Version(QuarryResource.VERSION)
@Categories(QuarryResource.CATEGORY)
public final class Binding extends TopologyResource<Binding.Spec> {
    /** Numbers are the same whichever parser read them. */
    private static final Comparator<JsonNode> BY_VALUE = (one, other) -> one.isNumber() && other.isNumber()
            ? one.decimalValue().compareTo(other.decimalValue())
            : Boolean.compare(one.equals(other), true);

    @ValidationRule(value = UNCHANGED, message = IMMUTABLE)
    public record Spec(
            @Required ClusterReference clusterReference,

            @Default("/") @Size(min = 1, max = MAX_NAME) @PrinterColumn(name = "Vhost")
            String vhost,

            @Required @Size(min = 1, max = MAX_NAME) @PrinterColumn(name = "Source")
            String source,

            @Required @Size(min = 1, max = MAX_NAME) @PrinterColumn(name = "Destination")
            String destination,

            @Default("queue") @Pattern("^(queue|exchange)$") String destinationType,
            @Default("\"\"") String routingKey,
            @Nullable ObjectNode arguments)
            implements InCluster {}

    @Override
    public Entry entry(Logins logins) {
        return new Entry(
                "bindings",
                Entry.object()
                        .put("vhost", spec.vhost)
                        .put("source", spec.source)
                        .put("destination", spec.destination)
                        .put("destination_type", spec.destinationType)
                        .put("routing_key", spec.routingKey)
                        .set("arguments", spec.arguments));
    }

    /** Of all bindings between the two ends. */
    @Override
    Route route(String user) {
        return route("bindings", spec.vhost)
                .then("e")
                .named("exchange", spec.source)
                .then(spec.destinationType.substring(0, 1))
                .named(spec.destinationType, spec.destination);
    }

    @Override
    public Optional<String> vhost() {
        return Optional.of(spec.vhost);
    }

    @Override
    public Object identity(String user) {
        return List.of(super.identity(user), spec.routingKey, arguments());
    }

    @Override
    public void deleteFrom(Api broker, String user) {
        broker.find(route(user)).stream()
                .flatMap(JsonNode::valueStream)
                .filter(binding -> binding.path("routing_key").asText().equals(spec.routingKey)
                        && arguments().equals(BY_VALUE, binding.path("arguments")))
                .forEach(binding -> broker.deleteIfPresent(route(user)
                        .named("binding", binding.path("properties_key").asText())));
    }

    private ObjectNode arguments() {
        return Objects.requireNonNullElseGet(spec.arguments, Entry::object);
    }
}
