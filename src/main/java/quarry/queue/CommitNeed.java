package quarry.queue;

/** How soon a queue wants to be flushed, from least to most urgent. */
public enum CommitNeed {
    NONE,
    /** Nobody waits. A crash before the flush only repeats some work, such as a delivery. */
    EVENTUALLY,
    /** Publishers wait, but consumers could still make the write unnecessary. */
    SOON,
    NOW
}
