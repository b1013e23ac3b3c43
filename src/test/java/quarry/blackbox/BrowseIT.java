package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Declarations.HOUR_MILLIS;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Http.json;
import static quarry.blackbox.Http.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.rabbitmq.client.Channel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@BlackBox
@QuarryOnly
class BrowseIT {
    @Test
    void pagesShowEveryMessageOnceWhileTheQueueChangesAndMarkNothing(Client client, Http http) throws Exception {
        List<String> bodies = IntStream.range(0, 250).mapToObj(String::valueOf).toList();
        String queue = client.queue(bodies.subList(0, 200).toArray(String[]::new));

        JsonNode page = http.get(messagesOf(queue) + "?count=60");
        List<String> shown = new ArrayList<>(page.findValuesAsText("payload"));
        client.channel().basicGet(queue, true);
        client.publish("", queue, bodies.subList(200, 250).toArray(String[]::new));
        while (!page.get("next_cursor").isNull()) {
            page = http.get(messagesOf(queue) + "?count=60&cursor="
                    + page.get("next_cursor").asText());
            shown.addAll(page.findValuesAsText("payload"));
        }

        assertThat(shown).isEqualTo(bodies);
        assertThat(client.drain(queue)).isEqualTo(bodies.subList(1, 250));
    }

    @Test
    void eachMessageTellsItsState(Client client, Http http) throws Exception {
        String queue = declareQueue(client, Map.of("x-delayed-retry-type", "all", "x-delayed-retry-min", HOUR_MILLIS));
        client.publish("", queue, "retried", "held", "waiting");
        Channel channel = client.channel();
        channel.basicNack(channel.basicGet(queue, false).getEnvelope().getDeliveryTag(), false, true);
        channel.basicGet(queue, false);

        JsonNode page = http.get(messagesOf(queue));

        assertThat(page.findValuesAsText("payload")).containsExactly("held", "waiting", "retried");
        assertThat(page.findValuesAsText("state")).containsExactly("unacknowledged", "ready", "postponed");
        assertThat(page.findValuesAsText("delivery_count")).containsExactly("0", "0", "1");
    }

    @Test
    void aPageStartsAtAnOffsetAndShowsAsMuchOfEachBodyAsAsked(Client client, Http http) throws Exception {
        String queue = client.queue("first", "second");

        assertThat(http.get(messagesOf(queue) + "?offset=1&truncate=3&encoding=base64"))
                .isEqualTo(json("""
                        {items: [{payload: 'c2Vj', payload_encoding: 'base64', payload_bytes: 6, redelivered: false,
                                  exchange: '', routing_key: '%s', properties: {delivery_mode: 2},
                                  state: 'ready', delivery_count: 0}],
                         next_cursor: null}""", queue));
        assertThat(http.get(messagesOf(queue) + "?offset=2")).isEqualTo(json("{items: [], next_cursor: null}"));
    }

    @Test
    void badParametersAreRefusedByName(Client client, Http http) throws Exception {
        String foreignCursor = http.get(messagesOf(client.queue("1", "2")) + "?count=1")
                .get("next_cursor")
                .asText();
        String queue = client.queue("a");

        for (String query :
                List.of("cursor=x", "cursor=" + foreignCursor, "count=0", "count=1001", "offset=-1", "encoding=hex")) {
            Http.Answer answer = http.send("GET", messagesOf(queue) + "?" + query, null);
            assertThat(answer.status()).as(query).isEqualTo(400);
            assertThat(answer.reason()).contains(query.substring(0, query.indexOf('=')));
        }
        assertThat(http.status("GET", messagesOf(client.name()))).isEqualTo(404);
    }

    @Test
    void browsingTakesThePermissionToRead(Client client, Http http) throws Exception {
        String queue = client.queue("secret");
        Http writer = http.user("management");
        http.put(path("permissions", "/", writer.name()), json("{configure: '.*', write: '.*', read: ''}"));

        assertThat(writer.status("GET", messagesOf(queue))).isEqualTo(401);
    }

    private static String messagesOf(String queue) {
        return path("queues", "/", queue, "messages");
    }
}
