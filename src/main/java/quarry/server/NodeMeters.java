package quarry.server;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.ToDoubleFunction;
import quarry.broker.Broker;
import quarry.broker.report.Metric;
import quarry.store.rocks.RocksStore;

/** Shows the broker's and the store's own counts to Micrometer, which reads them only when it is scraped. */
final class NodeMeters {
    private final MeterRegistry registry;

    NodeMeters(MeterRegistry registry) {
        this.registry = registry;
    }

    void register(Broker broker, RocksStore store) {
        for (Metric metric : Metric.values()) {
            switch (metric.kind()) {
                case COUNTER -> counter(metric.metricName(), metric.description(), broker, b -> b.total(metric));
                case GAUGE -> gauge(metric.metricName(), metric.description(), broker, b -> b.total(metric));
            }
        }
        counter(
                "quarry.store.commits",
                "Batches written to the store",
                store,
                s -> s.statistics().commits());
        counter(
                "quarry.store.syncs",
                "Syncs of the store to disk",
                store,
                s -> s.statistics().syncs());
        counter(
                "quarry.store.written.bytes",
                "Bytes written to the store",
                store,
                s -> s.statistics().writtenBytes());
        gauge(
                "quarry.store.disk.bytes",
                "Disk space that the store takes",
                store,
                s -> s.statistics().diskBytes());
    }

    private <T> void counter(String name, String description, T source, ToDoubleFunction<T> count) {
        FunctionCounter.builder(name, source, count).description(description).register(registry);
    }

    private <T> void gauge(String name, String description, T source, ToDoubleFunction<T> level) {
        Gauge.builder(name, source, level).description(description).register(registry);
    }
}
