package quarry.prometheus;

import io.prometheus.client.Collector;
import java.util.List;
import java.util.concurrent.TimeUnit;
import quarry.broker.Broker;
import quarry.broker.member.ClusterControl;
import quarry.broker.report.Reading;
import quarry.net.Listeners;
import quarry.store.rocks.RocksStore;

/**
 * Adds Quarry's series to Micrometer's Prometheus registry. Queues, protocols and groups come and go, so each scrape
 * takes one reading and makes the series from that, where meters would have to be registered and removed.
 */
public final class NodeCollector extends Collector implements Collector.Describable, AutoCloseable {
    /** A scrape that fails tells more about a stuck event loop than one that hangs. */
    private static final long PATIENCE_SECONDS = 5;

    private final Broker broker;
    private final RocksStore store;
    private final Listeners listeners;
    private final int maxQueues;
    private boolean closed;

    /** @param maxQueues how many queues get series of their own */
    public NodeCollector(Broker broker, RocksStore store, Listeners listeners, int maxQueues) {
        this.broker = broker;
        this.store = store;
        this.listeners = listeners;
        this.maxQueues = maxQueues;
    }

    /** Without this, registering would take a reading. */
    @Override
    public List<MetricFamilySamples> describe() {
        return List.of();
    }

    @Override
    public synchronized List<MetricFamilySamples> collect() {
        if (closed) {
            return List.of();
        }
        Reading reading = broker.read()
                .toCompletionStage()
                .toCompletableFuture()
                .orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        Page page = new Page();
        NodeSeries.write(page, broker, reading, listeners);
        TrafficSeries.write(page, reading);
        QueueSeries.write(page, reading, maxQueues);
        StoreSeries.write(page, store.statistics());
        ClusterSeries.write(page, ClusterControl.of(broker));
        return page.families();
    }

    /** Waits for a scrape that is under way, which reads the store's native memory. */
    @Override
    public synchronized void close() {
        closed = true;
    }
}
