package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Http.json;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Behind a load balancer, each of a browser's requests may reach another node. */
@BlackBox
@QuarryOnly
class ConsoleClusterIT {
    @AutoClose
    private final ClusterProcesses cluster = new ClusterProcesses(3);

    /** The cookie's name has the port that the browser sees, which here differs from node to node. */
    private int status(int node, String cookie, String method, String path) {
        Http server = cluster.http(node);
        String renamed = cookie.replaceFirst("_\\d+=", "_" + server.server().getPort() + "=");
        return BrowserSessionIT.send(server, renamed, method, path).status();
    }

    @Test
    void sessionsAndTracesSpanTheNodesAndALoginNeedsNoMajority() throws Exception {
        cluster.start();
        String cookie = BrowserSessionIT.logIn(cluster.http(0));
        assertThat(status(1, cookie, "GET", "whoami")).isEqualTo(200);
        assertThat(status(2, cookie, "DELETE", "session")).isEqualTo(204);
        assertThat(status(0, cookie, "GET", "whoami")).isEqualTo(401);

        // A node that is slow to answer is left out of one request.
        Client.eventually().untilAsserted(() -> {
            cluster.http(0).post("live-traces/%2F/a", "{}");
            cluster.http(1)
                    .post(
                            "exchanges/%2F/amq.topic/publish",
                            json("{routing_key: 'k', payload: 'seen', payload_encoding: 'string'}"));
            assertThat(cluster.http(2).post("live-traces/%2F/a", "{}").findValuesAsText("payload"))
                    .containsExactly("seen");
        });

        cluster.node(1).kill();
        cluster.node(2).kill();
        assertThat(status(0, BrowserSessionIT.logIn(cluster.http(0)), "GET", "whoami"))
                .isEqualTo(200);
        assertThat(cluster.errors()).isEmpty();
    }
}
