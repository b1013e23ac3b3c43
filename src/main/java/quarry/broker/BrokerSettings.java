package quarry.broker;

import org.jspecify.annotations.Nullable;
import quarry.plugin.host.Plugins;

/**
 * What a broker is started with. The default user, if one is given, is created only in a store that never had a user.
 *
 * @param messageMemoryBytes how much all queues together may keep in memory before they page out
 * @param retainedMemoryBytes how much all retained messages together may take
 */
public record BrokerSettings(
        String nodeName,
        @Nullable String defaultUser,
        String defaultPassword,
        long messageMemoryBytes,
        long retainedMemoryBytes,
        Plugins plugins) {
    /** Keeps the password out of logs. */
    @Override
    public String toString() {
        return "BrokerSettings[defaultUser=" + defaultUser + ", messageMemoryBytes=" + messageMemoryBytes + "]";
    }
}
