package quarry.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.Seeds.oneOf;
import static quarry.Seeds.pick;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import quarry.Seeds;
import quarry.store.MemoryStore;

class TopologyModelTest {
    private static final List<String> EXCHANGES =
            IntStream.range(0, 6).mapToObj(i -> "e" + i).toList();
    private static final List<String> QUEUES =
            IntStream.range(0, 14).mapToObj(i -> "q" + i).toList();

    @Test
    void routesLikeAPlainGraphThroughCyclesDeletionsAndCrashes() {
        Seeds.check(40, random -> {
            Graph graph = new Graph(random);
            for (int i = 0; i < 400; i++) {
                graph.change();
                graph.compare();
            }
        });
    }

    /** Applies each change to a vhost, and to collections that say what it should hold. */
    private static final class Graph {
        private record Node(Durability durability, Lifetime lifetime) {}

        private record Edge(String source, String destination, String key) {}

        private final Random random;
        private final Map<String, Node> nodes = new HashMap<>();
        private final List<Edge> edges = new ArrayList<>();
        private final Set<Long> durableQueueIds = new HashSet<>();
        private Vhost vhost = new Vhost(new MemoryStore());

        Graph(Random random) {
            this.random = random;
        }

        void change() {
            String source = pick(random, EXCHANGES);
            String name = pick(random, random.nextInt(3) == 0 ? EXCHANGES : QUEUES);
            int draw = random.nextInt(100);
            if (!nodes.containsKey(name)) {
                declare(name);
            } else if (draw < 2) {
                vhost = vhost.afterCrash();
                nodes.values().removeIf(node -> node.durability == Durability.TRANSIENT);
                edges.removeIf(edge -> !nodes.containsKey(edge.source) || !nodes.containsKey(edge.destination));
            } else if (draw < 9) {
                delete(name);
            } else if (draw < 20 && !edges.isEmpty()) {
                Edge edge = pick(random, edges);
                vhost.apply(new Change.Unbind("/", Vhost.binding(edge.source, edge.destination, edge.key)));
                removeEdges(edge::equals);
            } else if (nodes.containsKey(source)) {
                Edge edge = new Edge(source, name, oneOf(random, "a", "a", "b"));
                vhost.bind(source, name, edge.key);
                edges.add(edge);
            }
        }

        private void declare(String name) {
            Durability durability = random.nextInt(5) == 0 ? Durability.TRANSIENT : Durability.DURABLE;
            Lifetime lifetime = EXCHANGES.contains(name) ? oneOf(random, Lifetime.values()) : Lifetime.UNTIL_DELETED;
            nodes.put(name, new Node(durability, lifetime));
            if (EXCHANGES.contains(name)) {
                vhost.exchange(name, durability, lifetime);
                return;
            }
            long id = vhost.queue(name, durability).identity().id();
            assertThat(durableQueueIds).doesNotContain(id);
            if (durability == Durability.DURABLE) {
                durableQueueIds.add(id);
            }
        }

        private void delete(String name) {
            if (EXCHANGES.contains(name)) {
                vhost.apply(new Change.DeleteExchange("/", name, Set.of()));
            } else {
                vhost.apply(new Change.DeleteQueue(vhost.directory().findQueue(name)));
                assertThat(vhost.erased).endsWith(name);
            }
            forget(name);
        }

        private void forget(String name) {
            nodes.remove(name);
            removeEdges(edge -> edge.source.equals(name) || edge.destination.equals(name));
        }

        private void removeEdges(Predicate<Edge> doomed) {
            List<String> sources =
                    edges.stream().filter(doomed).map(Edge::source).toList();
            edges.removeIf(doomed);
            for (String source : sources) {
                boolean autoDeletes = nodes.containsKey(source) && nodes.get(source).lifetime == Lifetime.AUTO_DELETE;
                if (autoDeletes && edges.stream().noneMatch(edge -> edge.source.equals(source))) {
                    forget(source);
                }
            }
        }

        void compare() {
            for (List<String> names : List.of(EXCHANGES, QUEUES)) {
                assertThat(names.stream().filter(vhost::has).toList())
                        .isEqualTo(names.stream().filter(nodes::containsKey).toList());
            }
            String start = pick(random, EXCHANGES);
            String key = oneOf(random, "a", "b");
            if (nodes.containsKey(start)) {
                Set<String> reached = new HashSet<>();
                walk(start, key, reached);
                reached.retainAll(QUEUES);
                assertThat(vhost.route(start, key)).containsExactlyInAnyOrderElementsOf(reached);
            }
        }

        private void walk(String name, String key, Set<String> reached) {
            if (reached.add(name)) {
                edges.stream()
                        .filter(edge -> edge.source.equals(name) && edge.key.equals(key))
                        .forEach(edge -> walk(edge.destination, key, reached));
            }
        }
    }
}
