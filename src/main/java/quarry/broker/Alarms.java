package quarry.broker;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stops publishers while a resource is short. Consumers go on, since they are what ends the shortage. */
public final class Alarms {
    public enum Resource {
        DISK,
        MEMORY;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final List<Sessions> sessions;
    private final Set<Resource> raised = EnumSet.noneOf(Resource.class);
    private volatile @Nullable String reason;

    Alarms(List<Sessions> sessions) {
        this.sessions = sessions;
    }

    /** For any thread. */
    public synchronized void raise(Resource resource) {
        raised.add(resource);
        describe();
    }

    /** For any thread. */
    public synchronized void clear(Resource resource) {
        if (raised.remove(resource)) {
            describe();
            if (raised.isEmpty()) {
                sessions.forEach(ofLoop -> ofLoop.loop.execute(ofLoop::alarmsCleared));
            }
        }
    }

    public synchronized boolean isRaised(Resource resource) {
        return raised.contains(resource);
    }

    synchronized int count() {
        return raised.size();
    }

    private void describe() {
        reason = raised.isEmpty()
                ? null
                : raised.stream().map(Resource::toString).collect(Collectors.joining(" & ", "low on ", ""));
    }

    /** What publishers are told, or null while all is well. */
    @Nullable
    String reason() {
        return reason;
    }
}
