package quarry.queue;

import it.unimi.dsi.fastutil.longs.LongList;

/**
 * The same outcome for some deliveries to one subscriber, which are named by their positions in the queue.
 *
 * @param epoch that of the queue when it made the deliveries. A queue that has started anew since has made those messages
 *     ready again, and may have given their positions to others, so it ignores this.
 */
public record Settlement(long epoch, long subscriberId, Outcome outcome, LongList positions) {
    /** Stands for the subscriber of a message that was fetched with a get. */
    public static final long NO_SUBSCRIBER = 0;

    /** For a transaction's messages, which are stored, so that their positions mean the same in every epoch. */
    public static final long ANY_EPOCH = 0;
}
