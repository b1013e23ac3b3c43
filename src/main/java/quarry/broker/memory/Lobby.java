package quarry.broker.memory;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.plugin.host.LogThrottle;

/**
 * Bounds the sockets of the messaging protocols: all of them, because the store must never lack a file descriptor, and
 * those that have not logged in. One of those that lingers makes way for a new one. For any thread.
 */
public final class Lobby {
    private static final Logger LOG = Logger.getLogger(Lobby.class);

    /** In the middle of a TLS handshake. */
    private static final int BYTES_PER_STRANGER = 32 * 1024;

    /** For the store, HTTP's connections and the links to other nodes. */
    private static final int RESERVED_DESCRIPTORS = 4096;

    /** Time enough for a login, so that a crowd which comes back at once does not push itself out. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final long maxSockets;
    private final long maxStrangers;
    private final Set<Seat> strangers = new LinkedHashSet<>();
    private final LogThrottle warnings = new LogThrottle();
    private int sockets;

    public Lobby(long bytesForStrangers) {
        long descriptors =
                ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getMaxFileDescriptorCount();
        maxSockets = Math.max(descriptors - RESERVED_DESCRIPTORS, descriptors / 2);
        maxStrangers = bytesForStrangers / BYTES_PER_STRANGER;
    }

    /** Null if there is no room. {@code close} may run on any thread. */
    public synchronized @Nullable Seat enter(Runnable close) {
        if (sockets >= maxSockets || strangers.size() >= maxStrangers) {
            warnings.log(note -> LOG.warnf(
                    "Connections are turned away: %d of %d are open, and %d of %d have not logged in%s",
                    sockets, maxSockets, strangers.size(), maxStrangers, note));
            Seat oldest = strangers.isEmpty() ? null : strangers.iterator().next();
            if (oldest == null || System.nanoTime() - oldest.sinceNanos < GRACE_NANOS) {
                return null;
            }
            strangers.remove(oldest);
            oldest.close.run();
        }
        Seat seat = new Seat(close);
        strangers.add(seat);
        sockets++;
        return seat;
    }

    /** One socket's. */
    public final class Seat {
        private final Runnable close;
        private final long sinceNanos = System.nanoTime();

        private Seat(Runnable close) {
            this.close = close;
        }

        public void loggedIn() {
            synchronized (Lobby.this) {
                strangers.remove(this);
            }
        }

        public void leave() {
            synchronized (Lobby.this) {
                strangers.remove(this);
                sockets--;
            }
        }
    }
}
