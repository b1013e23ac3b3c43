package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Brokers in child processes that form a cluster over a {@link Network}. Node 0 is named n0, and so on. */
final class ClusterProcesses implements AutoCloseable {
    final Network network = new Network();

    private final List<BrokerProcess> nodes = new ArrayList<>();
    private final List<Integer> ports = new ArrayList<>();

    ClusterProcesses(int size) {
        for (int i = 0; i < size; i++) {
            nodes.add(new BrokerProcess());
            ports.add(BrokerProcess.freePort());
        }
        // Several young JVMs on few cores would spend most of a test in the optimizing compiler.
        set("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    }

    static String nameOf(int node) {
        return "n" + node;
    }

    BrokerProcess node(int node) {
        return nodes.get(node);
    }

    Client client(int node) {
        return node(node).client();
    }

    Http http(int node) {
        return node(node).http();
    }

    /** Where a node listens for the others. */
    String addressOf(int node) {
        return "127.0.0.1:" + ports.get(node);
    }

    /** For every node, from its next start. */
    ClusterProcesses set(String variable, Object value) {
        nodes.forEach(node -> node.set(variable, value));
        return this;
    }

    /** For timings and for much data: without the optimizing compiler, the links' cipher is many times slower. */
    ClusterProcesses optimized() {
        return set("JAVA_OPTS", "");
    }

    /** Starts all nodes as one cluster, and returns when each leads a group. */
    ClusterProcesses start() throws IOException {
        return start(nodes.size());
    }

    /** Leaves the later nodes out, to be added by the test. */
    ClusterProcesses start(int count) throws IOException {
        for (int node = 0; node < count; node++) {
            configure(node, count);
            node(node).launch();
        }
        nodes.subList(0, count).forEach(BrokerProcess::awaitLogin);
        awaitCalm(0, count);
        return this;
    }

    /** Tells a node of the first {@code count} nodes. */
    void configure(int node, int count) throws IOException {
        var peers = new ArrayList<String>();
        for (int peer = 0; peer < count; peer++) {
            int port = peer == node ? ports.get(peer) : network.open(node, peer, ports.get(peer));
            peers.add(nameOf(peer) + "=127.0.0.1:" + port);
        }
        node(node).set("QUARRY_NODE_NAME", nameOf(node));
        node(node).set("QUARRY_CLUSTER_PEERS", String.join(",", peers));
        node(node).set("QUARRY_CLUSTER_SECRET", "a secret that only the nodes of this test know");
    }

    /** Waits until so many nodes run, each leads a group, and every replica keeps up. */
    void awaitCalm(int asked, int count) {
        Client.eventually()
                .atMost(Duration.ofMinutes(10))
                .pollInterval(Duration.ofMillis(100))
                .untilAsserted(() -> {
                    JsonNode status = http(asked).get("cluster");
                    assertThat(status.path("groups"))
                            .as("%s", status)
                            .allMatch(group -> group.path("replicas").size() == count
                                    && group.path("current").size() == count);
                    assertThat(status.findValuesAsText("leader").stream()
                                    .skip(1)
                                    .distinct())
                            .as("%s", status)
                            .hasSize(count);
                });
    }

    /** Waits until each node runs its own group's queues, which is when one that is declared there is placed there. */
    void awaitHome(int count) {
        Client.eventually().atMost(Duration.ofMinutes(2)).ignoreExceptions().untilAsserted(() -> {
            assertThat(http(0).get("cluster").findValuesAsText("leader").stream()
                            .skip(1))
                    .isEqualTo(IntStream.range(0, count)
                            .mapToObj(ClusterProcesses::nameOf)
                            .toList());
            for (int node = 0; node < count; node++) {
                try (var client = new Client(node(node).amqpUri())) {
                    String probe = client.queue();
                    int leader = leaderOf(probe, node);
                    client.channel().queueDelete(probe);
                    assertThat(leader).isEqualTo(node);
                }
            }
        });
    }

    /** How often a leader has lost a group without handing it over. One that is killed does not count. */
    long depositions() throws IOException {
        long count = 0;
        for (BrokerProcess node : nodes) {
            count += node.log().stream()
                    .filter(line -> line.contains("no longer leads group"))
                    .count();
        }
        return count;
    }

    /** Starts nodes that are down, and waits until they serve. */
    void revive(int... down) throws IOException {
        for (int node : down) {
            node(node).launch();
        }
        IntStream.of(down).forEach(node -> node(node).awaitLogin());
    }

    /** The node that runs a queue of the vhost {@code /}, once one does. */
    int leaderOf(String queue, int asked) {
        String name = Client.eventually()
                .until(
                        () -> http(asked)
                                .get(Http.path("queues", "/", queue))
                                .path("node")
                                .asText(),
                        found -> found.matches("n\\d+"));
        return Integer.parseInt(name.substring(1));
    }

    /** What no node should ever log. */
    List<String> errors() throws IOException {
        var errors = new ArrayList<String>();
        for (BrokerProcess node : nodes) {
            node.log().stream()
                    .filter(line -> line.matches("\\S+ \\S+ (ERROR|FATAL) (?!node \\S+ was removed).*"))
                    .forEach(errors::add);
        }
        return errors;
    }

    @Override
    public void close() throws IOException {
        try (network) {
            for (BrokerProcess node : nodes) {
                node.close();
            }
        }
    }
}
