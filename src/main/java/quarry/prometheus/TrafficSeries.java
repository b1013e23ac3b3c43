package quarry.prometheus;

import quarry.broker.report.History;
import quarry.broker.report.Metric;
import quarry.broker.report.Reading;

/** The broker's own counts for the node, by protocol where RabbitMQ has them so. */
final class TrafficSeries {
    /** For what no client caused just then, such as a delayed message that is due and routes nowhere. */
    private static final String NO_PROTOCOL = "internal";

    private TrafficSeries() {}

    static void write(Page page, Reading reading) {
        History totals = reading.node().history();
        for (Metric metric : Metric.values()) {
            if (metric.metricName().startsWith("rabbitmq_global_")) {
                writeByProtocol(page, metric, reading);
            } else if (metric.kind() == Metric.Kind.COUNTER) {
                page.counter(metric.metricName(), metric.description(), totals.get(metric));
            } else {
                page.gauge(metric.metricName(), metric.description(), totals.get(metric));
            }
        }
        page.gauge(
                "quarry_alarms",
                "Alarms of this node that block publishers",
                (reading.node().memory().alarm() ? 1 : 0)
                        + (reading.node().freeDisk().alarm() ? 1 : 0));
        reading.protocols().forEach((name, protocol) -> writeClients(page.with("protocol", name), protocol.clients()));
        writeClients(page.with("protocol", NO_PROTOCOL), Reading.Clients.NONE);
        reading.protocols()
                .forEach((name, protocol) -> page.with("protocol", name)
                        .histogram(
                                "rabbitmq_message_size_bytes", "Sizes of published bodies", protocol.messageSizes()));
    }

    private static void writeByProtocol(Page page, Metric metric, Reading reading) {
        long rest = reading.node().history().get(metric);
        for (var protocol : reading.protocols().entrySet()) {
            long count = protocol.getValue().counts().get(metric);
            page.with("protocol", protocol.getKey()).counter(metric.metricName(), metric.description(), count);
            rest -= count;
        }
        page.with("protocol", NO_PROTOCOL).counter(metric.metricName(), metric.description(), rest);
    }

    private static void writeClients(Page page, Reading.Clients clients) {
        page.gauge("quarry_connections", "Open connections", clients.connections());
        page.gauge("rabbitmq_global_publishers", "Open channels that have published", clients.publishers());
        page.gauge("rabbitmq_global_consumers", "Consumers of this node's clients", clients.consumers());
        page.gauge(
                "rabbitmq_channel_messages_unconfirmed",
                "Published messages that wait for their confirm",
                clients.unconfirmed());
    }
}
