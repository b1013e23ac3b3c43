package quarry.broker.report;

import quarry.queue.QueueStatus;

/**
 * One queue, from the node that runs it.
 *
 * @param oldestMillis as {@code QueueCore.oldestMillis()}
 * @param deadLettersKept those that route nowhere and must not be dropped
 * @param singleActiveConsumer that consumer's id, or zero
 */
public record QueueReport(
        long id,
        String node,
        QueueStatus status,
        long memoryBytes,
        long oldestMillis,
        int deadLettersKept,
        long singleActiveConsumer,
        History history) {}
