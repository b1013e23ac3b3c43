package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Http.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The map of a vhost that the console draws. */
@BlackBox
@QuarryOnly
class TopologyIT {
    private static List<String> links(JsonNode map) {
        return map.get("links")
                .valueStream()
                .map(link -> "%s %s %s %s"
                        .formatted(
                                link.get("source").asText(),
                                link.get("via").asText(),
                                link.get("destination").asText(),
                                link.get("keys")))
                .toList();
    }

    @Test
    void itHasBindingsAlternatesAndDeadLetterPathsFromArgumentsAndPolicies(Http admin) {
        String vhost = admin.vhost();
        admin.post("definitions/" + vhost, json("""
                {exchanges: [{name: 'in', arguments: {'alternate-exchange': 'gone'}}],
                 queues: [{name: 'work'}, {name: 'other'},
                          {name: 'wait', arguments: {'x-dead-letter-exchange': '', 'x-dead-letter-routing-key': 'work'}}],
                 policies: [{name: 'p', pattern: '^work$', definition: {'dead-letter-exchange': 'amq.fanout'}}],
                 bindings: [{source: 'in', destination: 'work', routing_key: 'b'}, {source: 'in', destination: 'work', routing_key: 'a'},
                            {source: 'in', destination: 'other'}, {source: 'amq.fanout', destination: 'wait'}]}"""));

        List<String> ofWork = List.of(
                "in binding work [\"a\",\"b\"]",
                "work dead_letter amq.fanout []",
                "amq.fanout binding wait [\"\"]",
                "wait dead_letter  [\"work\"]",
                " binding work [\"work\"]");
        assertThat(links(admin.get("topology/" + vhost + "?queue=work"))).containsExactlyInAnyOrderElementsOf(ofWork);
        JsonNode whole = admin.get("topology/" + vhost);
        assertThat(links(whole)).hasSize(7).containsAll(ofWork).contains("in alternate gone []");
        assertThat(whole.get("places"))
                .contains(
                        json("{kind: 'exchange', name: 'gone'}"),
                        json("{kind: 'queue', name: 'work', type: 'classic'}"));
        assertThat(admin.status("GET", "topology/" + vhost + "?queue=gone")).isEqualTo(404);
        assertThat(admin.get("bindings/" + vhost + "?name=FANOUT&name_in=source,destination")
                        .findValuesAsText("destination"))
                .containsExactly("wait");
        assertThat(admin.get("bindings/" + vhost + "?skip_default=true")).hasSize(4);
    }

    @Test
    void aWideExchangeLeavesRoomForTheOthers(Http admin) {
        String vhost = admin.vhost();
        List<String> names = IntStream.range(0, 200).mapToObj(i -> "q" + i).toList();
        admin.post(
                "definitions/" + vhost,
                Map.of(
                        "queues",
                                names.stream().map(name -> Map.of("name", name)).toList(),
                        "bindings",
                                names.stream()
                                        .map(name -> Map.of("source", "amq.fanout", "destination", name))
                                        .toList()));
        admin.post("bindings/" + vhost + "/e/amq.topic/q/q99", "{}");
        JsonNode map = admin.get("topology/" + vhost);
        assertThat(map.get("link_count").asInt()).isEqualTo(201);
        assertThat(links(map)).hasSize(26).contains("amq.topic binding q99 [\"\"]");
    }
}
