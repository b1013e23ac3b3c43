package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** For tests that share one broker with an MQTT port. None of them may make it log an error. */
@BlackBox
@ExtendWith(MqttBroker.Start.class)
abstract class MqttBroker {
    static BrokerProcess broker;
    static int port;

    static final class Start implements BeforeAllCallback {
        @Override
        public void beforeAll(ExtensionContext context) throws IOException {
            if (broker == null) {
                broker = new BrokerProcess();
                context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).put(MqttBroker.class, broker);
                port = broker.port("MQTT");
                broker.set("QUARRY_RETAINED_MEMORY", "8M");
                broker.start();
            }
        }
    }

    /** A topic of this test's own. */
    final String root = Device.name();

    @AfterEach
    void noErrorIsLogged() throws IOException {
        assertThat(broker.log()).noneMatch(line -> line.contains(" ERROR "));
    }

    static boolean hasQueue(String name) {
        return broker.http().status("GET", Http.path("queues", "/", name)) == 200;
    }
}
