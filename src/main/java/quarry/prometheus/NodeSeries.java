package quarry.prometheus;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import quarry.broker.Broker;
import quarry.broker.Product;
import quarry.broker.report.NodeReport;
import quarry.broker.report.Reading;
import quarry.meter.SteadyClock;
import quarry.net.Listeners;

/** Who the node is, and how near it is to its limits. */
final class NodeSeries {
    private NodeSeries() {}

    static void write(Page page, Broker broker, Reading reading, Listeners listeners) {
        NodeReport node = reading.node();
        page.with("rabbitmq_node", node.name())
                .with("rabbitmq_cluster", broker.schema().parameters().clusterName())
                .with("rabbitmq_endpoint", "aggregated")
                .gauge("rabbitmq_identity_info", "The names of the node and its cluster", 1);
        page.with("rabbitmq_version", Product.RABBITMQ_VERSION)
                .with("quarry_version", Product.VERSION)
                .gauge("rabbitmq_build_info", "Quarry's version, and that of the RabbitMQ which it follows", 1);
        page.gauge(
                "rabbitmq_erlang_uptime_seconds",
                "Time since the node started",
                (SteadyClock.millis() - node.startedAtMillis()) / 1000.0);
        page.flag(
                "quarry_serving",
                "Whether the node takes new clients",
                broker.refusal().isEmpty());
        page.histogram("quarry_event_loop_lag_seconds", "How late the event loops run a timer", reading.loopLag());
        listeners
                .certificateExpiry()
                .ifPresent(expiry -> page.gauge(
                        "quarry_tls_certificate_expiry_timestamp_seconds",
                        "When the certificate that clients see expires",
                        expiry.getEpochSecond()));
        writeDisk(page, node.freeDisk());
        writeMemory(page, node.memory());
        writeProcess(page);
    }

    private static void writeDisk(Page page, NodeReport.Level free) {
        page.gauge("rabbitmq_disk_space_available_bytes", "Free space on the data folder's disk", free.bytes());
        page.gauge(
                "rabbitmq_disk_space_available_limit_bytes",
                "The free space below which publishers are blocked",
                free.limitBytes());
        page.flag(
                "rabbitmq_alarms_free_disk_space_watermark", "Whether this node's disk alarm is raised", free.alarm());
    }

    /** RabbitMQ's dashboard and alerts take the limit less the resident size for the room that is left, so that holds. */
    private static void writeMemory(Page page, NodeReport.Level heap) {
        page.gauge("quarry_heap_bytes", "Heap in use, garbage included", heap.bytes());
        page.gauge("quarry_heap_limit_bytes", "The heap in use above which publishers are blocked", heap.limitBytes());
        page.flag("rabbitmq_alarms_memory_used_watermark", "Whether this node's memory alarm is raised", heap.alarm());
        residentBytes().ifPresent(resident -> {
            page.gauge("rabbitmq_process_resident_memory_bytes", "Resident memory of the process", resident);
            page.gauge(
                    "rabbitmq_resident_memory_limit_bytes",
                    "Resident memory, plus what the heap may grow by before publishers are blocked",
                    resident + heap.limitBytes() - heap.bytes());
        });
    }

    /** Only Linux tells. */
    private static Optional<Long> residentBytes() {
        try {
            return Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1).stream()
                    .filter(line -> line.startsWith("VmRSS:"))
                    .map(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
                    .findFirst();
        } catch (IOException notLinux) {
            return Optional.empty();
        }
    }

    private static void writeProcess(Page page) {
        ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .ifPresent(used ->
                        page.counter("process_cpu_seconds_total", "CPU time of the process", used.toMillis() / 1000.0));
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
            page.gauge("rabbitmq_process_open_fds", "Open files and sockets", system.getOpenFileDescriptorCount());
            page.gauge(
                    "rabbitmq_process_max_fds",
                    "The limit on open files and sockets",
                    system.getMaxFileDescriptorCount());
        }
    }
}
