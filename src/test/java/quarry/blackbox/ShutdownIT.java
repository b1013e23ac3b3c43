package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Refusal.ofConnection;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ShutdownSignalException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@BlackBox
@QuarryOnly
class ShutdownIT {
    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    @Test
    void sigtermTellsClientsWhyAndIsNotHeldUpByOnesThatIgnoreIt() throws Exception {
        Client client = broker.start();
        Connection connection = client.connect();
        var closed = new CompletableFuture<ShutdownSignalException>();
        connection.addShutdownListener(closed::complete);
        client.wire();
        client.socket().greet();

        broker.stop();

        assertThat(Refusal.behind(closed.get()))
                .isEqualTo(ofConnection(
                        320, "CONNECTION_FORCED - broker forced connection closure with reason 'shutdown'", "0.0"));
    }

    @Test
    void restartKeepsSettlementsAndMarksOnlyWhatWasDelivered() throws Exception {
        Client client = broker.start();
        String untouched = client.queue("a", "b");
        String queue = client.queue("held", "acked", "rejected", "requeued", "taken", "waiting", "last");
        client.channel().basicPublish("", untouched, null, "transient".getBytes(UTF_8));
        client.awaitConfirms();
        Channel channel = client.newChannel();
        for (int tag = 1; tag <= 4; tag++) {
            channel.basicGet(queue, false);
        }
        channel.basicGet(queue, true);
        channel.basicAck(2, false);
        channel.basicReject(3, false);
        channel.basicReject(4, true);
        client.awaitDepth(queue, 3);

        client = broker.restart();

        assertThat(client.drain(queue)).containsExactly("held again", "requeued again", "waiting", "last");
        assertThat(client.drain(untouched)).containsExactly("a", "b");
    }

    @Test
    void restartMarksNothingBeyondAConsumersPrefetch() throws Exception {
        Client client = broker.start();
        String queue = client.queue("a", "b", "c", "d");
        Channel channel = client.newChannel();
        channel.basicQos(2);
        Inbox inbox = Inbox.consume(channel, queue);
        inbox.ack(inbox.take());
        assertThat(inbox.take(2)).containsExactly("b", "c");

        client = broker.restart();

        assertThat(client.drain(queue)).containsExactly("b again", "c again", "d");
    }
}
