package quarry.broker.report;

import java.util.List;

/** One node that runs. */
public record NodeReport(
        String name,
        long startedAtMillis,
        int eventLoops,
        Level memory,
        Level freeDisk,
        List<Port> ports,
        History history) {
    /** A resource in bytes, the limit at which it raises an alarm, and whether it has. */
    public record Level(long bytes, long limitBytes, boolean alarm) {}

    /** An open port. Its protocol has RabbitMQ's name, such as {@code amqp}, {@code amqp/ssl} or {@code http}. */
    public record Port(String protocol, String address, int number) {}
}
