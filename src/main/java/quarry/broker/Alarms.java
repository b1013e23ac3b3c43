package quarry.broker;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.broker.report.NodeReport;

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
    private final Map<Resource, NodeReport.Level> levels = new EnumMap<>(Resource.class);
    private final Events events;
    private Set<Resource> elsewhere = Set.of();
    private volatile @Nullable String reason;

    Alarms(List<Sessions> sessions, Events events) {
        this.sessions = sessions;
        this.events = events;
    }

    /** Keeps the latest measurement for the node's report. For any thread. */
    public synchronized void noteLevel(Resource resource, long bytes, long limitBytes) {
        levels.put(resource, new NodeReport.Level(bytes, limitBytes, false));
    }

    synchronized NodeReport.Level levelOf(Resource resource) {
        NodeReport.Level level = levels.getOrDefault(resource, new NodeReport.Level(0, 0, false));
        return new NodeReport.Level(level.bytes(), level.limitBytes(), isRaised(resource));
    }

    /** For any thread. */
    public synchronized void raise(Resource resource) {
        raised.add(resource);
        describe();
        events.announce("alarm.set", "source", resource);
    }

    /** For any thread. */
    public synchronized void clear(Resource resource) {
        if (raised.remove(resource)) {
            describe();
            events.announce("alarm.cleared", "source", resource);
        }
    }

    /** A message may go to a queue on any node, so an alarm on one blocks the publishers of all. */
    public synchronized void setElsewhere(Set<Resource> resources) {
        if (!resources.equals(elsewhere)) {
            elsewhere = resources;
            describe();
        }
    }

    public synchronized Set<Resource> raisedHere() {
        return Set.copyOf(raised);
    }

    /** Lets blocked publishers ask again, unless an alarm would only block them anew. */
    public void wakePublishers() {
        if (reason == null) {
            sessions.forEach(ofLoop -> ofLoop.loop.execute(ofLoop::alarmsCleared));
        }
    }

    public synchronized boolean isRaised(Resource resource) {
        return raised.contains(resource);
    }

    private void describe() {
        List<String> all = Stream.concat(raised.stream(), elsewhere.stream())
                .distinct()
                .sorted()
                .map(Resource::toString)
                .toList();
        reason = all.isEmpty() ? null : "low on " + String.join(" & ", all);
        wakePublishers();
    }

    /** What publishers are told, or null while all is well. */
    @Nullable
    String reason() {
        return reason;
    }
}
