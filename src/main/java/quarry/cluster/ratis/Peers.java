package quarry.cluster.ratis;

import io.vertx.core.Vertx;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quarry.cluster.link.Address;
import quarry.cluster.link.Calls;
import quarry.cluster.link.Directory;
import quarry.cluster.link.NettyLinks;

/** Knows where the other nodes are, and calls them. For any thread. */
final class Peers implements Directory {
    static final byte[] NOTHING = {};

    private static final long SURVEY_MILLIS = 1000;

    final NettyLinks links;

    private final ClusterSettings settings;
    private final Calls urgent;
    private final Calls entries;
    private final Calls bulky;

    /** For nodes that are not in this node's roster, or have moved. */
    final Map<String, Address> hints = new ConcurrentHashMap<>();

    private volatile Roster roster = Roster.NONE;

    Peers(Vertx vertx, ClusterSettings settings) {
        this.settings = settings;
        links = new NettyLinks(vertx, this, settings.tls());
        urgent = links.urgentCalls("raft");
        entries = links.bulkCalls("raft-entries");
        bulky = links.bulkCalls("raft-bulk");
    }

    void listen(Calls.Handler handler) {
        urgent.serve(handler);
        entries.serve(handler);
        bulky.serve(handler);
        links.listen(new Address(settings.bind(), settings.ownAddress().port()));
    }

    Roster roster() {
        return roster;
    }

    void use(Roster latest) {
        roster = latest;
    }

    @Override
    public String nodeName() {
        return settings.nodeName();
    }

    @Override
    public String clusterId() {
        return roster.clusterId();
    }

    @Override
    public @Nullable Address addressOf(String node) {
        Address address = settings.peers().getOrDefault(node, hints.get(node));
        return address != null
                ? address
                : roster.seatOf(node).map(Roster.Seat::address).orElse(null);
    }

    CompletableFuture<byte[]> call(String node, Operation operation, int group, byte[] body) {
        // No heartbeat waits behind entries, and no entry behind a snapshot.
        Calls lane = switch (operation) {
            case APPEND -> entries;
            case CONTINUE_SNAPSHOT, PROPOSE -> bulky;
            default -> urgent;
        };
        return lane.call(node, new Calls.Request(operation.code(), group, body));
    }

    /** Asks every node that this one has heard of, itself included. */
    CompletableFuture<Survey> survey() {
        Set<String> names = new TreeSet<>(settings.peers().keySet());
        names.addAll(roster.names());
        names.addAll(hints.keySet());
        return survey(names);
    }

    private CompletableFuture<Survey> survey(Collection<String> names) {
        Map<String, Report> reports = new ConcurrentHashMap<>();
        Map<String, String> silences = new ConcurrentHashMap<>();
        return CompletableFuture.allOf(names.stream()
                        .map(name -> reportOf(name)
                                .orTimeout(SURVEY_MILLIS, TimeUnit.MILLISECONDS)
                                .handle((report, failure) -> failure == null
                                        ? reports.put(name, report)
                                        : silences.put(name, Calls.describe(failure))))
                        .toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> new Survey(new TreeMap<>(reports), new TreeMap<>(silences)));
    }

    CompletableFuture<Report> reportOf(String node) {
        return call(node, Operation.REPORT, 0, NOTHING).thenApply(Report::decode);
    }
}
