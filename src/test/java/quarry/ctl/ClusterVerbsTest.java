package quarry.ctl;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The requests that the cluster's verbs send, and how they show the answers. */
class ClusterVerbsTest {
    private final StubApi api = new StubApi();
    private final Ctl ctl = Ctl.at(api.url()).withOptions("-q");

    @BeforeEach
    void describeTwoNodes() {
        api.answer("GET /api/overview", 200, "{'node':'a'}");
        api.answer("GET /api/nodes", 200, "[{'name':'a'},{'name':'quarry@b'}]");
    }

    @AfterEach
    void stop() {
        api.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            add_node c c:7000                    | POST /api/cluster/nodes                   | {'name':'c','address':'c:7000'}
            remove_node c                        | DELETE /api/cluster/nodes/c               | ""
            -n a forget_cluster_node c           | DELETE /api/cluster/nodes/c               | ""
            drain                                | PUT /api/cluster/nodes/a/drain            | {}
            drain c                              | PUT /api/cluster/nodes/c/drain            | {}
            -n rabbit@b drain                    | PUT /api/cluster/nodes/quarry%40b/drain   | {}
            revive -n rabbit                     | DELETE /api/cluster/nodes/a/drain         | ""
            check_if_node_is_quorum_critical c   | GET /api/cluster/nodes/c/can-stop         | ""
            check_if_node_is_quorum_critical     | GET /api/health/checks/node-is-quorum-critical | ""
            """)
    void verbAsksForTheRightNode(String line, String route, String body) {
        api.answer(route, 200, "{}");

        ctl.ok((Object[]) line.split(" ", -1));

        assertThat(api.requests).last().isEqualTo((route + " " + body).strip());
    }

    @Test
    void nodeOfAnotherBrokerStopsTheVerb() {
        assertThat(ctl.fails(69, "-n", "rabbit@elsewhere", "delete_queue", "orders"))
                .contains("no node 'rabbit@elsewhere', only a, quarry@b");
        assertThat(api.requests).containsExactly("GET /api/nodes");
    }

    @Test
    void criticalNodeFailsWithTheReason() {
        api.answer("GET /api/cluster/nodes/a/can-stop", 503, "{'status':'failed','reason':'group 1 needs it'}");

        assertThat(ctl.fails(69, "check_if_node_is_quorum_critical", "a")).endsWith("group 1 needs it");
    }

    @Test
    void statusShowsMembersAndGroups() throws Exception {
        api.answer("GET /api/cluster", 200, """
                {'cluster_id':'x',
                 'members':[{'name':'a','address':'a:1','running':true,'drained':false},
                            {'name':'b','address':'b:1','running':false,'drained':true}],
                 'groups':[{'id':0,'leader':null,'term':3,'replicas':['a','b'],'current':['a'],'log_bytes':9}]}""");

        assertThat(ctl.ok("cluster_status"))
                .containsExactly(
                        "name\taddress\trunning\tdrained",
                        "a\ta:1\ttrue\tfalse",
                        "b\tb:1\tfalse\ttrue",
                        "",
                        "group\tleader\tterm\treplicas\tcurrent\tlog_bytes",
                        "0\t\t3\t[a, b]\t[a]\t9");
        JsonNode status = ctl.json("cluster_status");
        assertThat(status.get("running_nodes").toString()).isEqualTo("[\"a\"]");
        assertThat(status.get("disk_nodes")).hasSize(2);
    }

    @Test
    void awaitingNodesAsksUntilEnoughRun() {
        api.answer(
                "GET /api/nodes", 200, "[{'running':true},{'running':false}]", "[{'running':true},{'running':true}]");

        ctl.ok("await_online_nodes", 2);

        assertThat(api.requests).hasSize(2);
    }
}
