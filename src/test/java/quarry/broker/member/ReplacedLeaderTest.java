package quarry.broker.member;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import quarry.broker.EmbeddedBroker;
import quarry.cluster.Cluster;
import quarry.cluster.DefinitionsLog;
import quarry.cluster.Leadership;
import quarry.cluster.Links;
import quarry.store.Batch;
import quarry.store.Store;
import quarry.store.StoreException;
import quarry.store.StoreReader;

/** A real leader finds out within moments that it was replaced. In a stand-in for the cluster, it can be kept unaware. */
class ReplacedLeaderTest {
    private static final int GROUP = 1;

    private volatile boolean replaced;
    private volatile DefinitionsLog log;
    private volatile Leadership leadership;
    private volatile Store local;
    private volatile CompletableFuture<?> applied = completedFuture(null);

    @Test
    void itDeletesNoQueueThatOnlyItTakesForEmpty(@TempDir Path folder) throws Exception {
        try (var node = start(folder)) {
            Channel channel = node.connect().createChannel();
            channel.queueDeclare("orders", true, false, false, null);
            assertThat(channel.messageCount("orders")).isZero();

            replaced = true;
            var deletion = channel.asyncCompletableRpc(
                    new AMQP.Queue.Delete.Builder().queue("orders").ifEmpty().build());

            assertThatThrownBy(() -> deletion.get(1, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
            assertThat(node.broker.schema().vhost("/").findQueue("orders")).isNotNull();
            replaced = false;
            leadership.ended(GROUP);
            leadership.began(GROUP, 2, new GroupStore());
            assertThat(deletion).succeedsWithin(30, TimeUnit.SECONDS);
        }
    }

    @Test
    void itsSuccessorTakesNothingIntoAQueueWhoseDeletionIsStillOnItsWay(@TempDir Path folder) throws Exception {
        try (var node = start(folder)) {
            Channel channel = node.connect().createChannel();
            channel.queueDeclare("orders", true, false, true, null);
            String consumer = channel.basicConsume("orders", (tag, got) -> {}, tag -> {});
            var arrival = new CompletableFuture<Void>();
            applied = arrival;
            channel.basicCancel(consumer);
            await().atMost(30, TimeUnit.SECONDS).until(() -> applied != arrival);

            leadership.ended(GROUP);
            leadership.began(GROUP, 2, new GroupStore());
            var look = channel.asyncCompletableRpc(
                    new AMQP.Queue.Declare.Builder().queue("orders").passive().build());

            assertThatThrownBy(() -> look.get(1, TimeUnit.SECONDS)).isInstanceOf(TimeoutException.class);
            arrival.complete(null);
            assertThat(look)
                    .failsWithin(30, TimeUnit.SECONDS)
                    .withThrowableThat()
                    .withMessageContaining("NOT_FOUND");
        }
    }

    private EmbeddedBroker start(Path folder) throws Exception {
        var node = new EmbeddedBroker(folder, (vertx, store, settings) -> {
            local = store;
            return Member.startBroker(vertx, store, settings, clusterOfOne(settings.nodeName()), QueuePlacement.LOCAL);
        });
        leadership.began(GROUP, 1, new GroupStore());
        return node;
    }

    private Cluster clusterOfOne(String name) {
        return standIn(Cluster.class, (self, method, arguments) -> switch (method.getName()) {
            case "join" -> {
                log = (DefinitionsLog) arguments[0];
                leadership = (Leadership) arguments[1];
                yield log.load();
            }
            case "propose" -> {
                applied = applied.thenCompose(earlier -> log.apply((byte[]) arguments[0]));
                yield applied;
            }
            case "links" -> standIn(Links.class, (links, call, ignored) -> null);
            case "members" -> List.of(name);
            case "dataGroups" -> List.of(GROUP);
            case "leadsDefinitions" -> true;
            default -> completedFuture(null);
        });
    }

    private static <T> T standIn(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    /** No majority takes the writes of a replaced leader. */
    private final class GroupStore implements Store {
        @Override
        public void write(Batch batch, Runnable onWritten) {
            if (!replaced) {
                local.write(batch, onWritten);
            }
        }

        @Override
        public void read(Consumer<StoreReader> query) {
            local.read(query);
        }

        @Override
        public long lastCrashMillis() {
            return 0;
        }

        @Override
        public void fail(StoreException cause) {
            local.fail(cause);
        }
    }
}
