package quarry.operations;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import quarry.message.ShortString;
import quarry.queue.QueueSettings;
import quarry.topology.BindingDefinition;
import quarry.topology.BindingDefinition.Target;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.Exchange;

/** The ways that messages can take in a vhost, cut down to what one picture can show. Not for the event loops. */
public final class RouteMap {
    private static final int MAX_LINKS = 150;

    /** When there are more than that, no single exchange may fill the picture. */
    private static final int MAX_LINKS_PER_PLACE = 25;

    /** It need not exist, if only an argument names it. */
    public record Place(Target type, String name) {}

    public enum Via {
        BINDING,
        ALTERNATE,
        DEAD_LETTER
    }

    /** All bindings between two places are one link. */
    public record Link(Place from, Place to, Via via) {}

    /** Some of the links, and how many there are. */
    public record Excerpt(List<Link> links, int total) {}

    private static final Comparator<Place> PLACE_ORDER =
            Comparator.comparing(Place::name).thenComparing(Place::type);
    private static final Comparator<Link> LINK_ORDER = Comparator.comparing(Link::from, PLACE_ORDER)
            .thenComparing(Link::to, PLACE_ORDER)
            .thenComparing(Link::via);

    private final Map<Link, List<ShortString>> keys = new HashMap<>();

    public RouteMap(Directory<?> vhost) {
        vhost.exchanges().forEach(this::addLinksFrom);
        vhost.queues().forEach(queue -> addDeadLetterPath(vhost, queue));
    }

    private void addLinksFrom(Exchange<?> exchange) {
        Place from = new Place(Target.EXCHANGE, exchange.name());
        for (BindingDefinition binding : exchange.bindingsFrom()) {
            add(new Link(from, new Place(binding.target(), binding.destination()), Via.BINDING), binding.key());
        }
        ShortString alternate = exchange.alternate();
        if (alternate != null) {
            add(new Link(from, new Place(Target.EXCHANGE, alternate.toString()), Via.ALTERNATE), null);
        }
    }

    /** Every queue is bound to the default exchange, but only a dead letter's way through it is worth drawing. */
    private void addDeadLetterPath(Directory<?> vhost, DeclaredQueue<?> queue) {
        QueueSettings.DeadLettering path = queue.settings().deadLettering();
        if (path == null) {
            return;
        }
        ShortString key = path.routingKey();
        Place exchange = new Place(Target.EXCHANGE, path.exchange().toString());
        add(new Link(new Place(Target.QUEUE, queue.name()), exchange, Via.DEAD_LETTER), key);
        if (exchange.name.isEmpty() && key != null && vhost.findQueue(key.toString()) != null) {
            keys.put(new Link(exchange, new Place(Target.QUEUE, key.toString()), Via.BINDING), List.of(key));
        }
    }

    private void add(Link link, @Nullable ShortString key) {
        List<ShortString> known = keys.computeIfAbsent(link, first -> new ArrayList<>(1));
        if (key != null) {
            known.add(key);
        }
    }

    /** Those of its bindings, or the one that dead letters get. */
    public List<ShortString> keysOf(Link link) {
        return Objects.requireNonNull(keys.get(link));
    }

    public Excerpt whole() {
        return cut(keys.keySet().stream().sorted(LINK_ORDER).toList());
    }

    /** What leads to a place and what follows from it, the nearest first. */
    public Excerpt around(Place focus) {
        Map<Link, Integer> distances = new HashMap<>();
        walk(focus, Link::from, Link::to, distances);
        walk(focus, Link::to, Link::from, distances);
        return cut(distances.entrySet().stream()
                .sorted(Map.Entry.<Link, Integer>comparingByValue().thenComparing(Map.Entry::getKey, LINK_ORDER))
                .map(Map.Entry::getKey)
                .toList());
    }

    private void walk(Place start, Function<Link, Place> near, Function<Link, Place> far, Map<Link, Integer> found) {
        Map<Place, List<Link>> links = keys.keySet().stream().collect(Collectors.groupingBy(near));
        Set<Place> seen = new HashSet<>(Set.of(start));
        List<Place> reached = List.of(start);
        for (int distance = 0; !reached.isEmpty(); distance++) {
            List<Link> next = reached.stream()
                    .flatMap(place -> links.getOrDefault(place, List.of()).stream())
                    .toList();
            for (Link link : next) {
                found.merge(link, distance, Math::min);
            }
            reached = next.stream().map(far).filter(seen::add).toList();
        }
    }

    private static Excerpt cut(List<Link> all) {
        if (all.size() <= MAX_LINKS) {
            return new Excerpt(all, all.size());
        }
        List<Link> kept = new ArrayList<>();
        Map<Place, Integer> outgoing = new HashMap<>();
        Map<Place, Integer> incoming = new HashMap<>();
        for (int i = 0; i < all.size() && kept.size() < MAX_LINKS; i++) {
            Link link = all.get(i);
            if (outgoing.getOrDefault(link.from, 0) < MAX_LINKS_PER_PLACE
                    && incoming.getOrDefault(link.to, 0) < MAX_LINKS_PER_PLACE) {
                kept.add(link);
                outgoing.merge(link.from, 1, Integer::sum);
                incoming.merge(link.to, 1, Integer::sum);
            }
        }
        return new Excerpt(kept, all.size());
    }
}
