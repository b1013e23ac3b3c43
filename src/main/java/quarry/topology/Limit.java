package quarry.topology;

/** A count that an operator can cap for one vhost or one user. The constants' names are stored. */
public enum Limit {
    VHOST_CONNECTIONS("max-connections"),
    VHOST_QUEUES("max-queues"),
    USER_CONNECTIONS("max-connections"),
    USER_CHANNELS("max-channels");

    public static final long NONE = Long.MAX_VALUE;

    private final String key;

    Limit(String key) {
        this.key = key;
    }

    /** What RabbitMQ calls it among the limits of a vhost, or among those of a user. */
    public String key() {
        return key;
    }

    public boolean isPerVhost() {
        return this == VHOST_CONNECTIONS || this == VHOST_QUEUES;
    }
}
