package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static quarry.blackbox.Client.eventually;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A disk that fills up, and a broker that gets over it without a restart. */
@BlackBox
@QuarryOnly
@EnabledOnOs(OS.LINUX)
class FullDiskIT {
    private static final int SIZE = 500_000;

    private final BrokerProcess broker = new BrokerProcess();
    private final FaultyDisk disk = new FaultyDisk(broker);
    private final Usage usage = new Usage(broker);

    @AfterEach
    void stop() throws IOException {
        try (disk) {
            broker.close();
        }
    }

    private static void publish(Channel channel, String queue, int number) throws IOException {
        channel.basicPublish("", queue, MessageProperties.PERSISTENT_BASIC, new Parcel(0, number).body(SIZE));
    }

    /** First the backlog fills it up to the alarm, and then something else takes the rest. */
    @Test
    void aBacklogIsDrainedFromADiskWithoutAFreeByte() throws Exception {
        broker.set("QUARRY_DISK_FREE_LIMIT", "300M");
        disk.limitTo(900 * Usage.MIB);
        Client client = broker.start();
        String queue = client.queue();
        int count = 0;
        while (count < 400) {
            publish(client.channel(), queue, count++);
        }
        eventually()
                .atMost(Duration.ofMinutes(2))
                .until(() -> broker.dataFolder().resolve("reserve").toFile().length() == 96 * Usage.MIB);
        Connection publisher = client.connect();
        var blocked = new AtomicBoolean();
        publisher.addBlockedListener(reason -> blocked.set(true), () -> blocked.set(false));
        Channel channel = publisher.createChannel();
        channel.confirmSelect();
        while (!blocked.get()) {
            publish(channel, queue, count++);
            eventually()
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> blocked.get() || catchThrowable(() -> channel.waitForConfirms(1)) == null);
        }

        disk.limitTo(usage.diskBytes());
        Channel consumer = client.newChannel();
        consumer.basicQos(10);
        Inbox inbox = Inbox.consume(consumer, queue);
        for (int number = 0; number < count; number++) {
            eventually()
                    .atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> inbox.size() > 0);
            Delivery delivery = inbox.take();
            assertThat(Parcel.read(delivery.getBody())).contains(new Parcel(0, number));
            inbox.ack(delivery);
        }

        channel.waitForConfirmsOrDie(Client.PATIENCE.toMillis());
        assertThat(broker.log()).anyMatch(line -> line.contains("gives up its reserve"));
        consumer.close();
        client.publish("", queue, "after");
        assertThat(broker.killAndRestart().drain(queue)).last().asString().startsWith("after");
    }

    @Test
    void aWriteThatFindsNoRoomIsConfirmedOnlyOnceThereIsSome() throws Exception {
        broker.set("QUARRY_DISK_FREE_LIMIT", "1");
        Client client = broker.start();
        String queue = client.queue("before");
        disk.limitTo(usage.diskBytes() + SIZE / 2);

        publish(client.channel(), queue, 0);
        broker.awaitLog("The store waits for room");
        assertThatThrownBy(() -> client.channel().waitForConfirms(500)).isInstanceOf(TimeoutException.class);
        disk.limitTo(900 * Usage.MIB);
        client.awaitConfirms();

        broker.kill();
        disk.cutPower(() -> -1);
        assertThat(broker.start().depth(queue)).isEqualTo(2);
    }
}
