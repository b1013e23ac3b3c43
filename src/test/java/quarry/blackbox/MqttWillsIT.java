package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Device.message;

import com.rabbitmq.client.Delivery;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A will is a publish like any other, at the moment when it is made. */
@BlackBox
@QuarryOnly
class MqttWillsIT {
    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    private final int port = broker.port("MQTT");

    private Device withWill(Http user, String payload) {
        return new Device(
                Device.as(port, Device.name(), user.name(), Http.PASSWORD),
                options -> options.willPublish(message("wills", payload).build()));
    }

    @Test
    void itNeedsThePermissionThenAndShowsInTheFirehose() throws Exception {
        Client client = broker.start();
        Http http = broker.http();
        String traces = Declarations.boundQueue(client, "amq.rabbitmq.trace", "publish.amq.topic");
        http.put("vhosts/%2F", Map.of("tracing", true));
        Http revoked = http.user("", "/");
        Http allowed = http.user("", "/");
        try (Device listener = Device.connect(port).subscribe("wills")) {
            Device first = withWill(revoked, "forbidden");
            http.put(Http.path("permissions", "/", revoked.name()), Map.of("configure", "", "write", "^$", "read", ""));
            first.die();
            broker.awaitLog("is dropped: ACCESS_REFUSED");
            withWill(allowed, "gone").die();

            assertThat(listener.take(1)).containsExactly("gone");
        }
        Delivery trace = Inbox.consume(client.channel(), traces).take();
        assertThat(Letter.text(trace)).isEqualTo("gone");
        assertThat(trace.getProperties().getHeaders().get("user")).hasToString(allowed.name());
    }
}
