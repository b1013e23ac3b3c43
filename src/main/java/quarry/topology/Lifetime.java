package quarry.topology;

/** Whether a queue goes with its last consumer, or an exchange with its last binding. */
public enum Lifetime {
    UNTIL_DELETED,
    AUTO_DELETE
}
