package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import quarry.ctl.Ctl;

/** How a cluster comes to be, and how its members change. */
@BlackBox
@QuarryOnly
class ClusterGrowthIT {
    @AutoClose
    private final ClusterProcesses cluster = new ClusterProcesses(4);

    @Test
    void aSingleNodeGrowsIntoAClusterThatKeepsItsDataEvenWithoutIt() throws Exception {
        Client single = cluster.node(0).start();
        String queue = single.queue("one", "two");
        Http user = cluster.http(0).user("management", "/");
        cluster.node(0).stop();

        cluster.start(3);
        cluster.configure(3, 4);
        cluster.node(3).launch();
        cluster.node(3).awaitLog("Waiting to be added");
        Ctl ctl = Ctl.at(cluster.node(1).httpUri());
        // An election makes either ask for another try, and the removal may then have taken effect.
        eventually().untilAsserted(() -> ctl.ok("add_node", "n3", cluster.addressOf(3)));
        eventually()
                .untilAsserted(() -> assertThat(ctl.run("remove_node", "n0"))
                        .matches(run -> run.status() == 0 || run.err().contains("no node 'n0'")));

        assertThat(cluster.node(0).process().onExit()).succeedsWithin(Client.PATIENCE);
        eventually()
                .untilAsserted(() -> assertThat(ctl.json("cluster_status").path("running_nodes"))
                        .map(JsonNode::asText)
                        .containsExactly("n1", "n2", "n3"));
        cluster.node(1).kill();
        Channel channel = eventually()
                .ignoreExceptions()
                .until(() -> user.connect(cluster.client(3), "/").createChannel(), Channel::isOpen);
        assertThat(Inbox.consume(channel, queue).take(2))
                .map(text -> text.replace(" again", ""))
                .containsExactly("one", "two");
        assertThat(cluster.errors()).isEmpty();
    }

    @Test
    void theLastSurvivorsDataFoundsANewCluster() throws Exception {
        cluster.start(2).awaitHome(2);
        String queue = cluster.client(0).queue("saved");
        // Only a leader is sure to have applied what was confirmed.
        eventually().until(() -> cluster.leaderOf(queue, 0) == 0);
        cluster.node(1).kill();
        cluster.node(0).stop();

        assertThat(BackupIT.restore(
                                cluster.node(0).dataFolder(), cluster.node(2).dataFolder())
                        .status())
                .isZero();
        cluster.configure(2, 3);
        cluster.node(2).set("QUARRY_CLUSTER_PEERS", "n2=" + cluster.addressOf(2));
        cluster.revive(2);

        assertThat(cluster.client(2).drain(queue)).singleElement().asString().startsWith("saved");
    }

    @Test
    void nodesWithDifferentSecretsSaySoAndStopWhenTold() throws Exception {
        cluster.configure(0, 2);
        cluster.configure(1, 2);
        cluster.node(1).set("QUARRY_CLUSTER_SECRET", "another secret, which is long enough too");

        cluster.node(0).launch();
        cluster.node(1).launch();

        cluster.node(0).awaitLog("do not share a secret");
        assertThat(eventually().ignoreExceptions().until(() -> cluster.http(0).status("GET", "overview"), any -> true))
                .isEqualTo(503);
        cluster.node(0).stop();
    }

    @Test
    void aClusterDoesNotStartWithoutASecret() throws Exception {
        cluster.configure(0, 3);
        cluster.node(0).set("QUARRY_CLUSTER_SECRET", "");

        cluster.node(0).launch();

        assertThat(cluster.node(0).process().onExit()).succeedsWithin(Client.PATIENCE);
        assertThat(cluster.node(0).log()).singleElement().asString().contains("needs either QUARRY_CLUSTER_SECRET");
    }
}
