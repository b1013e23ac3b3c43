package quarry.broker;

/**
 * What a broker is started with. The default user is created only in a new store.
 *
 * @param messageMemoryBytes how much all queues together may keep in memory before they page out
 */
public record BrokerSettings(String defaultUser, String defaultPassword, long messageMemoryBytes) {
    /** Keeps the password out of logs. */
    @Override
    public String toString() {
        return "BrokerSettings[defaultUser=" + defaultUser + ", messageMemoryBytes=" + messageMemoryBytes + "]";
    }
}
