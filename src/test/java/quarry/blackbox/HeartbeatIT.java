package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Frames.HEARTBEAT;

import com.rabbitmq.client.AMQP;
import java.time.Instant;
import org.junit.jupiter.api.Test;

@BlackBox
class HeartbeatIT {
    private static final int TIMEOUT_SECONDS = 1;

    @Test
    void heartbeatsInBothDirectionsKeepAnIdleConnectionOpen(Client client) throws Exception {
        Wire wire = client.socket().open(Wire.FRAME_MAX, TIMEOUT_SECONDS);

        // Longer than the three seconds for which a silent client is tolerated.
        Instant end = Instant.now().plusSeconds(4);
        while (Instant.now().isBefore(end)) {
            assertThat(wire.readFrame().type).isEqualTo(AMQP.FRAME_HEARTBEAT);
            wire.send(HEARTBEAT);
        }

        wire.openChannel(2);
    }

    @Test
    void silentClientIsDroppedAndItsMessagesReturn(Client client) throws Exception {
        String queue = client.queue("held");
        Wire wire = client.socket().open(Wire.FRAME_MAX, TIMEOUT_SECONDS);
        wire.get(queue);

        client.awaitDepth(queue, 1);

        assertThat(wire.awaitEnd()).startsWith(HEARTBEAT);
        assertThat(client.drain(queue)).containsExactly("held again");
    }
}
