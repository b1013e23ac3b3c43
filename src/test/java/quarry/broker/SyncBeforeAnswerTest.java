package quarry.broker;

import static com.rabbitmq.client.MessageProperties.PERSISTENT_BASIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Command;
import com.rabbitmq.client.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.store.Batch;
import quarry.store.Store;
import quarry.store.StoreException;
import quarry.store.StoreReader;

/** A kill keeps the page cache, so it cannot show that an answer waits for a sync. A store that holds syncs back can. */
class SyncBeforeAnswerTest {
    private static final long QUIET_MILLIS = 150;

    @TempDir
    Path folder;

    private final StalledSyncs disk = new StalledSyncs();
    private EmbeddedBroker node;
    private Channel channel;

    @BeforeEach
    void start() throws Exception {
        node = new EmbeddedBroker(folder, disk::around);
        channel = node.connect().createChannel();
        channel.queueDeclare("orders", true, false, false, null);
        disk.stall();
    }

    @AfterEach
    void stop() {
        disk.release();
        node.close();
    }

    @Test
    void aConfirmWaitsForTheSync() throws Exception {
        channel.confirmSelect();
        channel.basicPublish("", "orders", PERSISTENT_BASIC, new byte[1]);

        await().until(disk::holdsASync);
        assertThatThrownBy(() -> channel.waitForConfirms(QUIET_MILLIS)).isInstanceOf(TimeoutException.class);
        disk.release();
        assertThat(channel.waitForConfirms(10_000)).isTrue();
    }

    @Test
    void anAcknowledgementDuringTheSyncConfirmsAtOnce() throws Exception {
        Channel consumer = node.connect().createChannel();
        CompletableFuture<Long> delivery = new CompletableFuture<>();
        consumer.basicConsume(
                "orders",
                (tag, message) -> delivery.complete(message.getEnvelope().getDeliveryTag()),
                tag -> {});
        channel.confirmSelect();
        channel.basicPublish("", "orders", PERSISTENT_BASIC, new byte[1]);
        await().until(disk::holdsASync);
        assertThatThrownBy(() -> channel.waitForConfirms(QUIET_MILLIS)).isInstanceOf(TimeoutException.class);

        consumer.basicAck(delivery.get(10, TimeUnit.SECONDS), false);

        assertThat(channel.waitForConfirms(10_000)).isTrue();
    }

    @Test
    void aTransientMessageIsConfirmedWithoutOne() throws Exception {
        channel.confirmSelect();
        channel.basicPublish("", "orders", null, new byte[1]);

        assertThat(channel.waitForConfirms(10_000)).isTrue();
        assertThat(disk.holdsASync()).isFalse();
    }

    @Test
    void aCommitWaitsForTheSyncAndShowsNothingBefore() throws Exception {
        channel.txSelect();
        channel.basicPublish("", "orders", PERSISTENT_BASIC, new byte[1]);
        CompletableFuture<Command> answer = channel.asyncCompletableRpc(new AMQP.Tx.Commit.Builder().build());

        await().until(disk::holdsASync);
        assertThat(node.connect().createChannel().messageCount("orders")).isZero();
        assertComesOnlyAfterTheSync(answer);
    }

    @Test
    void aDurableQueueIsDeclaredAfterTheSync() throws Exception {
        assertAnsweredAfterTheSync(
                new AMQP.Queue.Declare.Builder().queue("new").durable().build());
    }

    @Test
    void aDurableBindingIsMadeAfterTheSync() throws Exception {
        assertAnsweredAfterTheSync(new AMQP.Queue.Bind.Builder()
                .queue("orders")
                .exchange("amq.topic")
                .build());
    }

    @Test
    void aPurgeIsAnsweredAfterTheSync() throws Exception {
        assertAnsweredAfterTheSync(
                new AMQP.Queue.Purge.Builder().queue("orders").build());
    }

    @Test
    void aDeletionIsAnsweredAfterTheSync() throws Exception {
        assertAnsweredAfterTheSync(
                new AMQP.Queue.Delete.Builder().queue("orders").build());
    }

    private void assertAnsweredAfterTheSync(Method request) throws Exception {
        assertComesOnlyAfterTheSync(channel.asyncCompletableRpc(request));
    }

    private void assertComesOnlyAfterTheSync(CompletableFuture<Command> answer) throws Exception {
        await().until(disk::holdsASync);
        assertThatThrownBy(() -> answer.get(QUIET_MILLIS, TimeUnit.MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
        disk.release();
        assertThat(answer.get(10, TimeUnit.SECONDS).getMethod().protocolMethodName())
                .endsWith("-ok");
    }

    /** From the first batch that asks for a sync on, writes wait until they are released. */
    private static final class StalledSyncs implements Store {
        private final List<Runnable> held = new ArrayList<>();
        private Store real;
        private boolean stalling;

        Store around(Store store) {
            real = store;
            return this;
        }

        synchronized void stall() {
            stalling = true;
        }

        synchronized boolean holdsASync() {
            return !held.isEmpty();
        }

        synchronized void release() {
            stalling = false;
            held.forEach(Runnable::run);
            held.clear();
        }

        @Override
        public synchronized void write(Batch batch, Runnable onWritten) {
            if (stalling && (batch.needsSync() || holdsASync())) {
                held.add(() -> real.write(batch, onWritten));
            } else {
                real.write(batch, onWritten);
            }
        }

        @Override
        public void read(Consumer<StoreReader> query) {
            real.read(query);
        }

        @Override
        public long lastCrashMillis() {
            return real.lastCrashMillis();
        }

        @Override
        public void fail(StoreException cause) {
            real.fail(cause);
        }
    }
}
