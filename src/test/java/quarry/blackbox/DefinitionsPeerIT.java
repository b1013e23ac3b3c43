package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Takes definitions from Quarry to a real RabbitMQ and back. Give it one that may be changed, with
 * {@code -Dpeer.http=http://127.0.0.1:15709}; its login must be {@code guest}.
 */
@BlackBox
@EnabledIfSystemProperty(named = "peer.http", matches = ".+")
class DefinitionsPeerIT {
    private static final List<String> SECTIONS = List.of(
            "vhosts",
            "users",
            "permissions",
            "topic_permissions",
            "parameters",
            "global_parameters",
            "policies",
            "exchanges",
            "queues",
            "bindings");

    private final Http peer = new Http(URI.create(System.getProperty("peer.http")), "guest", "guest");

    @AfterEach
    void deleteFromThePeer() {
        List.of(
                        "vhosts/shop",
                        "vhosts/legacy",
                        "users/shop-app",
                        "users/legacy-admin",
                        "users/legacy-app",
                        "global-parameters/shop-owner",
                        "global-parameters/cluster_name")
                .forEach(path -> peer.status("DELETE", path));
        peer.deleteWhatItCreated();
    }

    @Test
    void wholeExportsLoadInBothDirections() throws Exception {
        try (var origin = new BrokerProcess();
                var destination = new BrokerProcess()) {
            origin.start();
            load(origin.http(), "shop.yaml");
            load(origin.http(), "rabbitmq-3-shape.json");
            JsonNode ours = origin.http().get("definitions");

            peer.post("definitions", ours);
            JsonNode theirs = peer.get("definitions");
            destination.start();
            destination.http().post("definitions", theirs);
            JsonNode returned = destination.http().get("definitions");

            for (String section : SECTIONS) {
                assertThat(entries(ours, section)).as(section).isNotEmpty();
                assertThat(entries(theirs, section)).containsAll(entries(ours, section));
                assertThat(entries(returned, section)).containsAll(entries(ours, section));
            }
            assertThat(peer.as("shop-app", "0123").status("GET", "whoami")).isEqualTo(200);
            assertThat(peer.as("legacy-admin", "tall tree").status("GET", "whoami"))
                    .isEqualTo(200);
            assertThat(destination.http().as("legacy-admin", "tall tree").status("GET", "definitions"))
                    .isEqualTo(200);

            takeOneVhostThereAndBack(origin.http());
        }
    }

    private void takeOneVhostThereAndBack(Http quarry) {
        String there = "definitions/" + peer.vhost();
        String back = "definitions/" + quarry.vhost();
        JsonNode ours = quarry.get("definitions/shop");

        peer.post(there, ours);
        quarry.post(back, peer.get(there));

        JsonNode returned = quarry.get(back);
        assertThat(SECTIONS)
                .allSatisfy(section -> assertThat(returned.get(section)).isEqualTo(ours.get(section)));
    }

    private static void load(Http http, String file) throws IOException {
        try (InputStream in = DefinitionsPeerIT.class.getResourceAsStream("/definitions/" + file)) {
            String type = "application/" + file.substring(file.lastIndexOf('.') + 1);
            assertThat(http.send("POST", "definitions", in.readAllBytes(), "Content-Type", type)
                            .status())
                    .isEqualTo(204);
        }
    }

    /** RabbitMQ exports a vhost's default queue type only inside its metadata. */
    private static List<JsonNode> entries(JsonNode export, String section) {
        return export.get(section)
                .valueStream()
                .<JsonNode>map(entry -> entry.<ObjectNode>deepCopy().without("default_queue_type"))
                .toList();
    }
}
