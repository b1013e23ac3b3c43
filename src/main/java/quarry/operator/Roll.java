package quarry.operator;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import quarry.ctl.Api;
import quarry.ctl.Route;

/** What a node says of its cluster at {@code /api/cluster}. */
record Roll(JsonNode json) {
    static final Route ROUTE = Route.ROOT.then("cluster");

    static Roll call(Api broker) {
        return new Roll(broker.get(ROUTE));
    }

    boolean clustered() {
        return !json.path("cluster_id").asText().isEmpty();
    }

    List<String> members() {
        return json.path("members").findValuesAsText("name");
    }

    boolean isDrained(String node) {
        return json.path("members")
                .valueStream()
                .anyMatch(member -> member.path("name").asText().equals(node)
                        && member.path("running").asBoolean()
                        && member.path("drained").asBoolean());
    }

    boolean isDown(String node) {
        return !allRun(List.of(node));
    }

    /** Whether those of the nodes that are members all run. */
    boolean allRun(List<String> nodes) {
        return json.path("members")
                .valueStream()
                .filter(member -> nodes.contains(member.path("name").asText()))
                .allMatch(member -> member.path("running").asBoolean());
    }

    /** Whether every group has a leader that does without the node, so that its data is of no more use. */
    boolean doesWithout(String node) {
        return clustered()
                && !members().contains(node)
                && json.path("groups")
                        .valueStream()
                        .allMatch(group -> group.hasNonNull("leader")
                                && group.path("replicas")
                                        .valueStream()
                                        .noneMatch(replica -> replica.asText().equals(node)));
    }
}
