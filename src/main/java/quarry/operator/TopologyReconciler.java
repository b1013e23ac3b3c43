package quarry.operator;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import quarry.ctl.Api;
import quarry.operator.WorkQueue.Outcome;
import quarry.operator.crd.Entry;
import quarry.operator.crd.Key;
import quarry.operator.crd.QuarryCluster;
import quarry.operator.crd.TopologyResource;

/** Makes a cluster's broker hold what its topology resources declare. A round takes all of them together. */
final class TopologyReconciler implements WorkQueue.Reconciler {
    private static final Logger LOG = Logger.getLogger(TopologyReconciler.class);

    /** For all clusters together. The API server syncs concurrent writes as one. */
    private static final int PARALLEL_REQUESTS = 16;

    /** A node that restarts should not make every resource unready and ready again. */
    private static final Duration GRACE = Duration.ofSeconds(15);

    /** Of two resources that contradict each other, a newcomer loses. */
    private static final Comparator<TopologyResource<?>> SENIORITY = Comparator.comparing(
                    (TopologyResource<?> resource) -> !resource.statusOrNone().declared())
            .thenComparing(resource -> resource.getMetadata().getCreationTimestamp())
            .thenComparing(resource -> resource.key().toString());

    private final Kubernetes kubernetes;
    private final Watched<QuarryCluster> clusters;
    private final Watched<TopologyResource<?>> resources;
    private final Secrets secrets;
    private final Brokers brokers;
    private final Duration loginLifetime;
    private final Map<Key, UserLogins> recentLogins = new ConcurrentHashMap<>();
    private final Map<Key, Instant> troubledSince = new ConcurrentHashMap<>();
    private final ExecutorService requests = Executors.newFixedThreadPool(PARALLEL_REQUESTS);

    TopologyReconciler(
            Kubernetes kubernetes,
            Watched<QuarryCluster> clusters,
            Watched<TopologyResource<?>> resources,
            Duration resync) {
        this.kubernetes = kubernetes;
        this.clusters = clusters;
        this.resources = resources;
        this.secrets = new Secrets(kubernetes);
        this.brokers = new Brokers(secrets);
        this.loginLifetime = resync.dividedBy(2);
    }

    @Override
    public Outcome reconcile(Key key) {
        Optional<QuarryCluster> cluster =
                clusters.find(QuarryCluster.class, key).filter(found -> !found.beingDeleted());
        List<Declaration> all = resources.stream()
                .filter(resource -> resource.cluster().equals(key))
                .sorted(SENIORITY)
                .map(resource -> new Declaration(resources, resource, cluster))
                .toList();
        List<Declaration> open = all.stream().filter(Declaration::isOpen).toList();

        Optional<NotReady> trouble = cluster.flatMap(found -> NotReady.from(() -> update(key, open)));
        Instant since = troubledSince.compute(
                key, (any, earlier) -> trouble.isEmpty() ? null : Objects.requireNonNullElseGet(earlier, Instant::now));
        boolean isBrief = since != null && Instant.now().isBefore(since.plus(GRACE));
        trouble.ifPresent(cause -> open.forEach(one -> one.interrupt(cause, isBrief)));
        inParallel(all, Declaration::report);

        if (trouble.isPresent() || all.stream().anyMatch(Declaration::needsRetry)) {
            return Outcome.UNFINISHED;
        }
        if (cluster.isEmpty()) {
            brokers.forget(key);
            recentLogins.remove(key);
            return Outcome.GONE;
        }
        return Outcome.SETTLED;
    }

    private void update(Key cluster, List<Declaration> declarations) {
        Api broker = brokers.connect(cluster, NodePod.list(kubernetes, cluster))
                .orElseThrow(() -> NotReady.failed("no node of cluster " + cluster + " is ready"));
        UserLogins logins = recentLogins.compute(
                cluster,
                (key, recent) -> recent != null && recent.isYoungerThan(loginLifetime)
                        ? recent
                        : new UserLogins(kubernetes, resources, cluster));
        inParallel(declarations, declaration -> declaration.prepare(logins));
        declare(cluster, broker, declarations);

        Set<Object> claimed = declarations.stream().flatMap(Declaration::claims).collect(Collectors.toSet());
        // Not in parallel: a broker that hangs would hold the threads that all clusters share.
        declarations.forEach(declaration -> declaration.cleanUp(broker, claimed));
    }

    private void declare(Key cluster, Api broker, List<Declaration> declarations) {
        List<Entry> entries = new ArrayList<>();
        IdentityHashMap<Entry, Declaration> origins = new IdentityHashMap<>();
        declarations.forEach(declaration -> declaration.entry().ifPresent(entry -> {
            entries.add(entry);
            origins.put(entry, declaration);
        }));
        // A fault in the administrator's Secret shows in the cluster's status, and holds up nothing here.
        NotReady.from(() -> entries.add(BuiltInUsers.admin(secrets, cluster)));
        Stream.concat(Stream.of("/"), declarations.stream().flatMap(declaration -> declaration.vhost().stream()))
                .distinct()
                .flatMap(BuiltInUsers::permissionsIn)
                .forEach(entries::add);

        var result = DefinitionsImport.run(broker, entries, entry -> String.valueOf(origins.get(entry)));
        origins.forEach(
                (entry, declaration) -> Optional.ofNullable(result.refusals().get(entry))
                        .ifPresent(reason -> declaration.stop(new NotReady("Refused", reason))));
        JsonNode changes = result.changes();
        if (!changes.isEmpty()) {
            LOG.infof(
                    "Cluster %s: %d definitions changed, the first being %s", cluster, changes.size(), changes.get(0));
        }
    }

    private void inParallel(List<Declaration> declarations, Consumer<Declaration> step) {
        CompletableFuture.allOf(declarations.stream()
                        .map(declaration -> CompletableFuture.runAsync(() -> step.accept(declaration), requests))
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }
}
