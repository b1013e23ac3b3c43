package quarry.server;

import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.CollectorRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.broker.Broker;
import quarry.broker.BrokerSettings;
import quarry.broker.member.Member;
import quarry.broker.memory.HeapShares;
import quarry.cluster.ratis.RatisCluster;
import quarry.management.BackupResource;
import quarry.management.HttpApi;
import quarry.prometheus.NodeCollector;
import quarry.store.StoreException;
import quarry.store.rocks.RocksStore;

/** Starts the store, the broker and its ports, each on top of the last, and stops them in the opposite order. */
@Singleton
final class Node {
    private static final Logger LOG = Logger.getLogger(Node.class);

    private static final String DEFAULT_NAME = "quarry@localhost";

    enum State {
        STARTING,
        /** It waits for its cluster, which a restart would not hasten. */
        JOINING,
        SERVING,
        STOPPING
    }

    private final Settings settings;
    private final Vertx vertx;
    private final CollectorRegistry registry;
    private final Ports ports;
    private final HttpApi api;
    private final BackupResource backup;
    private final Deque<Runnable> stopSteps = new ArrayDeque<>();
    private final CompletableFuture<Void> stopAsked = new CompletableFuture<>();
    private volatile State state = State.STARTING;
    private volatile @Nullable Broker serving;

    @SuppressWarnings("deprecation") // It is the registry that Quarkus serves.
    Node(
            Settings settings,
            Vertx vertx,
            PrometheusMeterRegistry registry,
            Ports ports,
            HttpApi api,
            BackupResource backup) {
        this.settings = settings;
        this.vertx = vertx;
        this.registry = registry.getPrometheusRegistry();
        this.ports = ports;
        this.api = api;
        this.backup = backup;
    }

    State state() {
        return state;
    }

    /** Why the node takes no new clients, if it does not. An alarm is no such reason: consumers must still get in. */
    Optional<String> refusal() {
        Broker broker = serving;
        return broker != null && state == State.SERVING
                ? broker.refusal()
                : Optional.of("the node is " + state.name().toLowerCase(Locale.ROOT));
    }

    /** Returns false if a stop came first. After a failure, {@link #stop} undoes what was done. */
    synchronized boolean start() {
        if (state != State.STARTING) {
            return false;
        }
        DefaultLogin login = DefaultLogin.of(settings);
        BrokerSettings brokerSettings = brokerSettings(login);
        try {
            Clustering.start(settings, vertx, Node::halt)
                    .ifPresentOrElse(
                            cluster -> startMember(cluster, brokerSettings, login),
                            () -> startAlone(brokerSettings, login));
            return true;
        } catch (CancellationException stopped) {
            return false;
        }
    }

    private void startAlone(BrokerSettings brokerSettings, DefaultLogin login) {
        try {
            RocksStore store = RocksStore.open(settings.dataDir(), failure -> halt(withWayOut(failure)));
            stopSteps.push(store::close);
            backup.open(store.backups());
            serve(await(Broker.start(vertx, store, brokerSettings)), store, login);
        } catch (StoreException | CompletionException e) {
            throw (e instanceof CompletionException ? e.getCause() : e) instanceof StoreException failure
                    ? withWayOut(failure)
                    : e;
        }
    }

    /** A member needs none, since it has itself rebuilt by the others. */
    private StoreException withWayOut(StoreException failure) {
        String wayOut = "; 'quarry salvage " + settings.dataDir() + " --data-dir NEW' saves what is left";
        return failure.isDamage() ? StoreException.damage(failure.getMessage() + wayOut) : failure;
    }

    private void startMember(RatisCluster cluster, BrokerSettings brokerSettings, DefaultLogin login) {
        stopSteps.push(cluster::close);
        state = State.JOINING;
        RocksStore store = awaitUnlessStopped(cluster.store());
        backup.open(cluster.backups());
        Future<Broker> joined = Member.startBroker(vertx, store, brokerSettings, cluster, settings.queuePlacement());
        serve(awaitUnlessStopped(joined.toCompletionStage().toCompletableFuture()), store, login);
    }

    private BrokerSettings brokerSettings(DefaultLogin login) {
        HeapShares heap = HeapShares.ofThisProcess();
        long messageMemory = settings.messageMemory().orElse(heap.defaultForQueuedMessages());
        // Definitions may bring users of their own, so they decide whether the default user is wanted.
        String defaultUser = settings.definitions().isPresent() ? null : login.user();
        return new BrokerSettings(
                settings.nodeName().orElse(DEFAULT_NAME),
                defaultUser,
                login.password(),
                messageMemory,
                settings.retainedMemory().orElse(heap.defaultForRetainedMessages()),
                PluginFolder.load(settings.pluginsDir()));
    }

    private void serve(Broker broker, RocksStore store, DefaultLogin login) {
        stopSteps.push(() -> await(broker.stop()));
        settings.definitions().ifPresent(path -> await(DefinitionFiles.apply(path, login, broker)));
        login.announceOrDiscard(broker.schema().accounts());

        stopSteps.push(new ResourceMonitor(broker.alarms(), settings.dataDir(), settings.diskFreeLimit())::close);
        stopSteps.push(new NodeCollector(broker, store, ports, settings.metricsQueues())
                .<NodeCollector>register(registry)::close);

        // Before the ports, so that whoever finds one of them open also finds the API.
        api.open(broker);
        stopSteps.push(api::close);

        stopSteps.push(() -> await(ports.close()));
        await(ports.open(broker));

        serving = broker;
        state = State.SERVING;
    }

    void stop() {
        stopAsked.cancel(false);
        undoStart();
    }

    private synchronized void undoStart() {
        boolean served = state == State.SERVING;
        state = State.STOPPING;
        while (!stopSteps.isEmpty()) {
            stopSteps.pop().run();
        }
        if (served) {
            LOG.info("Quarry has stopped");
        }
    }

    void onShutdown(@Observes ShutdownEvent shutdown) {
        try {
            stop();
        } catch (RuntimeException e) {
            LOG.fatal("Quarry could not stop cleanly", e);
            Runtime.getRuntime().halt(Server.FAILED);
        }
    }

    /** An orderly stop would wait for writes that cannot finish, and the next start recovers as from any crash. */
    private static void halt(StoreException failure) {
        LOG.fatal(failure.getMessage());
        Runtime.getRuntime().halt(Server.FAILED);
    }

    /** Peers may take any time to come. */
    private <T> T awaitUnlessStopped(CompletableFuture<T> result) {
        CompletableFuture.anyOf(result, stopAsked)
                .exceptionally(failure -> failure)
                .join();
        if (!result.isDone()) {
            throw new CancellationException();
        }
        return result.join();
    }

    private static <T> T await(Future<T> future) {
        return future.toCompletionStage().toCompletableFuture().join();
    }
}
