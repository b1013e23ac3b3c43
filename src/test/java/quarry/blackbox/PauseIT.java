package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Http.json;
import static quarry.blackbox.Http.path;

import org.junit.jupiter.api.Test;

@BlackBox
@QuarryOnly
class PauseIT {
    @Test
    void aPausedQueueTakesMessagesAndDeliversThemWhenItResumes(Client client, Http http) throws Exception {
        String queue = client.queue();
        Inbox inbox = Inbox.consume(client.newChannel(), queue);

        http.put(path("queues", "/", queue, "pause"), null);
        client.publish("", queue, "a", "b");

        assertThat(client.channel().basicGet(queue, true)).isNull();
        assertThat(client.depth(queue)).isEqualTo(2);
        assertThat(http.get(path("queues", "/", queue)).get("paused").asBoolean())
                .isTrue();

        http.delete(path("queues", "/", queue, "pause"));

        assertThat(inbox.take(2)).containsExactly("a", "b");
    }

    @Test
    void pausingTakesThePermissionToConfigure(Client client, Http http) throws Exception {
        String queue = client.queue("a");
        Http user = http.user("management");
        http.put(path("permissions", "/", user.name()), json("{configure: '', write: '.*', read: '.*'}"));

        assertThat(user.status("PUT", path("queues", "/", queue, "pause"))).isEqualTo(401);
        assertThat(client.drain(queue)).containsExactly("a");
    }
}
