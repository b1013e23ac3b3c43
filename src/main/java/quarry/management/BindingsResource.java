package quarry.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.RestPath;
import quarry.definitions.DefinitionJson;
import quarry.definitions.JsonToChange;
import quarry.message.FieldTable;
import quarry.message.ShortString;
import quarry.topology.BindingDefinition;
import quarry.topology.BindingDefinition.Target;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.Exchange;
import quarry.topology.User.Role;

/** Bindings. In a path, {@code e/{source}} is followed by {@code q/{queue}} or by {@code e/{exchange}}. */
@Path("/api")
public final class BindingsResource {
    private static final String BETWEEN = "bindings/{vhost}/e/{source}/{type}/{destination}";

    private record Listed(String vhost, BindingDefinition binding) {}

    /** The two ends that a path names. */
    public record Ends(
            @RestPath String source,
            @RestPath String type,
            @RestPath String destination) {
        String sourceName() {
            return RequestPath.exchange(source);
        }

        Target target() {
            return switch (type) {
                case "q" -> Target.QUEUE;
                case "e" -> Target.EXCHANGE;
                default -> throw ApiException.notFound();
            };
        }

        String destinationName() {
            return target() == Target.QUEUE ? RequestPath.shortName(destination) : RequestPath.exchange(destination);
        }
    }

    @GET
    @Path("bindings")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> list(@Context Call call) {
        boolean skipsDefault = call.query().flag("skip_default");
        return listing(call)
                .answer(() -> call.vhosts(Reach.MEMBERS_AND_ADMINISTRATORS).stream()
                        .flatMap(vhost -> vhost.exchanges().stream()
                                .filter(source ->
                                        !(skipsDefault && source.name().isEmpty()))
                                .flatMap(source -> from(vhost, source))
                                .map(binding -> new Listed(vhost.name(), binding)))
                        .toList());
    }

    @GET
    @Path("bindings/{vhost}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listInVhost(@Context Call call) {
        return list(call);
    }

    @GET
    @Path("exchanges/{vhost}/{name}/bindings/source")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listFromExchange(@Context Call call, @RestPath String name) {
        Exchange<?> source = call.directory().findExchange(ShortString.of(RequestPath.exchange(name)));
        return answer(call, () -> source == null ? Stream.empty() : from(call.directory(), source));
    }

    @GET
    @Path("exchanges/{vhost}/{name}/bindings/destination")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listToExchange(@Context Call call, @RestPath String name) {
        return answer(call, () -> to(call.directory(), Target.EXCHANGE, RequestPath.exchange(name)));
    }

    @GET
    @Path("queues/{vhost}/{name}/bindings")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listToQueue(@Context Call call, @RestPath String name) {
        return answer(call, () -> to(call.directory(), Target.QUEUE, RequestPath.shortName(name)));
    }

    @GET
    @Path(BETWEEN)
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Void> listBetween(@Context Call call, @BeanParam Ends ends) {
        return answer(call, () -> between(call, ends));
    }

    @POST
    @Path(BETWEEN)
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> bind(@Context Call call, @BeanParam Ends ends) {
        BindingDefinition binding = JsonToChange.binding(
                        call.vhost(), ends.sourceName(), ends.target(), ends.destinationName(), call.fields())
                .binding();
        // Relative to the request's path, as RabbitMQ's is.
        String location = RequestPath.encode(ends.destination) + "/"
                + RequestPath.encode(PropertiesKey.of(binding)).replace("%7E", "~");
        return call.errand(session -> session.declarations().bind(binding))
                .map(done -> Response.status(201).header("Location", location).build())
                .toCompletionStage();
    }

    @GET
    @Path(BETWEEN + "/{key}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> get(@Context Call call, @BeanParam Ends ends, @RestPath String key) {
        return find(call, ends, key)
                .map(binding -> call.answer(describe(new Listed(call.vhost(), binding))))
                .toCompletionStage();
    }

    @DELETE
    @Path(BETWEEN + "/{key}")
    @Allow(value = Role.MANAGEMENT, vhost = Reach.MEMBERS)
    public CompletionStage<Response> unbind(@Context Call call, @BeanParam Ends ends, @RestPath String key) {
        return Answers.done(find(call, ends, key)
                .compose(
                        binding -> call.errand(session -> session.declarations().unbind(binding))));
    }

    private static Future<BindingDefinition> find(Call call, Ends ends, String key) {
        return call.offLoop(() -> between(call, ends)
                .filter(binding -> PropertiesKey.names(key, binding))
                .findAny()
                .orElseThrow(ApiException::notFound));
    }

    private static Stream<BindingDefinition> from(Directory<?> vhost, Exchange<?> source) {
        return source.name().isEmpty()
                ? vhost.queues().stream().map(queue -> implicit(queue.name()))
                : source.bindingsFrom().stream();
    }

    private static Stream<BindingDefinition> to(Directory<?> vhost, Target target, String name) {
        if (target == Target.EXCHANGE) {
            Exchange<?> exchange = vhost.findExchange(ShortString.of(name));
            return exchange == null ? Stream.empty() : exchange.bindingsTo().stream();
        }
        DeclaredQueue<?> queue = vhost.findQueue(name);
        return queue == null || !queue.isListed()
                ? Stream.empty()
                : Stream.concat(Stream.of(implicit(name)), queue.bindingsTo().stream());
    }

    private static Stream<BindingDefinition> between(Call call, Ends ends) {
        String source = ends.sourceName();
        return to(call.directory(), ends.target(), ends.destinationName())
                .filter(binding -> binding.source().equals(source));
    }

    private static BindingDefinition implicit(String queue) {
        return new BindingDefinition("", Target.QUEUE, queue, ShortString.of(queue), FieldTable.EMPTY);
    }

    private static CompletionStage<Void> answer(Call call, Supplier<Stream<BindingDefinition>> bindings) {
        return listing(call)
                .answer(() -> bindings.get()
                        .map(binding -> new Listed(call.vhost(), binding))
                        .toList());
    }

    private static Listing<Listed> listing(Call call) {
        return new Listing<>(call, BindingsResource::describe)
                .orderedBy("vhost", Listed::vhost)
                .orderedBy("source", listed -> listed.binding.source())
                .orderedBy("destination", listed -> listed.binding.destination())
                .orderedBy("routing_key", listed -> listed.binding.key().toString());
    }

    private static ObjectNode describe(Listed listed) {
        return DefinitionJson.binding(listed.vhost, listed.binding)
                .put("properties_key", PropertiesKey.of(listed.binding));
    }
}
