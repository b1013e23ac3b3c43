package quarry.management;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.message.ShortString;
import quarry.operations.RouteMap;
import quarry.operations.RouteMap.Link;
import quarry.operations.RouteMap.Place;
import quarry.topology.BindingDefinition.Target;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.Exchange;
import quarry.topology.User.Role;

/** A vhost's {@link RouteMap}. */
@Path("/api")
public final class TopologyResource {
    private static final int MAX_KEYS_PER_LINK = 10;

    @GET
    @Path("topology/{vhost}")
    @Allow(Role.MANAGEMENT)
    public CompletionStage<Response> get(@Context Call call) {
        Place focus = focus(call);
        Directory<?> vhost = call.directory();
        return call.offLoop(() -> call.answer(describe(vhost, focus))).toCompletionStage();
    }

    private static @Nullable Place focus(Call call) {
        String exchange = call.query().text("exchange");
        String queue = call.query().text("queue");
        if (exchange != null && queue != null) {
            throw ApiException.badRequest("give 'exchange' or 'queue', not both");
        }
        if (exchange != null) {
            return new Place(Target.EXCHANGE, call.exchange(exchange).name());
        }
        return queue == null ? null : new Place(Target.QUEUE, call.queue(queue).name());
    }

    private static ObjectNode describe(Directory<?> vhost, @Nullable Place focus) {
        RouteMap map = new RouteMap(vhost);
        RouteMap.Excerpt excerpt = focus == null ? map.whole() : map.around(focus);
        ObjectNode json = Json.object().put("link_count", excerpt.total());
        ArrayNode places = json.putArray("places");
        Stream.concat(
                        Stream.ofNullable(focus),
                        excerpt.links().stream().flatMap(link -> Stream.of(link.from(), link.to())))
                .distinct()
                .forEach(place -> places.add(describe(vhost, place.type(), place.name())));
        ArrayNode links = json.putArray("links");
        excerpt.links().forEach(link -> links.add(describe(link, map.keysOf(link))));
        return json;
    }

    /** What does not exist has no {@code type}. */
    private static ObjectNode describe(Directory<?> vhost, Target kind, String name) {
        ObjectNode json = Json.object().put("kind", Json.word(kind)).put("name", name);
        if (kind == Target.QUEUE) {
            DeclaredQueue<?> queue = vhost.findQueue(name);
            return queue == null
                    ? json
                    : json.put("type", queue.definition().type().toString());
        }
        Exchange<?> exchange = vhost.findExchange(ShortString.of(name));
        return exchange == null ? json : json.put("type", exchange.definition().type());
    }

    private static ObjectNode describe(Link link, List<ShortString> keys) {
        List<String> shown = keys.stream()
                .map(ShortString::toString)
                .sorted()
                .limit(MAX_KEYS_PER_LINK)
                .toList();
        return Json.object()
                .put("source", link.from().name())
                .put("destination", link.to().name())
                .put("destination_type", Json.word(link.to().type()))
                .put("via", Json.word(link.via()))
                .put("key_count", keys.size())
                .set("keys", Json.strings(shown));
    }
}
