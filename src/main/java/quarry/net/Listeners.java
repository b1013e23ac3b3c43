package quarry.net;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a node listens on. For any thread. */
public interface Listeners {
    List<Listener> all();

    /** Of the certificate that all secure listeners share. Absent without TLS. */
    Optional<Instant> certificateExpiry();
}
