package quarry.broker.report;

import quarry.message.FieldTable;
import quarry.queue.Subscriber;

/**
 * One consumer.
 *
 * @param active false while it waits for another to stop being the single active consumer
 */
public record ConsumerReport(
        long id,
        ConnectionReport.Identity connection,
        int channel,
        String queue,
        String tag,
        Subscriber.Options options,
        FieldTable arguments,
        boolean active,
        Progress progress) {
    /**
     * How far it has come with its deliveries.
     *
     * @param holdingSinceMillis since when it has held deliveries without settling any, or zero if it holds none
     */
    public record Progress(long unacknowledged, long settled, long holdingSinceMillis) {}

    public ConsumerReport waiting() {
        return new ConsumerReport(id, connection, channel, queue, tag, options, arguments, false, progress);
    }
}
