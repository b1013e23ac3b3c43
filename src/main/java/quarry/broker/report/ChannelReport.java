package quarry.broker.report;

/** One channel of a connection. A prefetch of zero is no limit. */
public record ChannelReport(
        ConnectionReport.Identity connection,
        int number,
        Mode mode,
        int consumers,
        int prefetch,
        int sharedPrefetch,
        Outstanding outstanding,
        History history) {
    public enum Mode {
        PLAIN,
        CONFIRMING,
        TRANSACTIONAL
    }

    public record Outstanding(
            long unacknowledged, long unconfirmed, long uncommitted, long uncommittedAcknowledgements) {}
}
