package quarry.broker;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.broker.report.ConnectionReport;
import quarry.broker.report.Trace;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.topology.DeclaredQueue;

/** The live {@link Trace traces} of one shard. They never hold a message back: what does not fit is only counted. */
final class Taps {
    /** A trace that nobody asks for ends after this long, since its browser may be gone without a word. */
    private static final long LEASE_MILLIS = 10_000;

    private static final int MAX_TRACES = 16;

    // What a trace keeps between two collections, and of each message.
    private static final int MAX_SIGHTINGS = 100;
    private static final int MAX_BYTES = 256 * 1024;
    private static final int MAX_BODY_BYTES = 4 * 1024;
    private static final int MAX_QUEUE_NAMES = 10;

    private record Key(String user, String name) {}

    private final Loop loop;
    private final Map<Key, Tap> taps = new HashMap<>(0);

    Taps(Loop loop) {
        this.loop = loop;
    }

    boolean areOpen() {
        return !taps.isEmpty();
    }

    /** Hands over what the trace has caught, and renews or ends it. */
    Trace.Catch collect(Trace trace) {
        Key key = new Key(trace.user(), trace.name());
        Tap last = taps.remove(key);
        if (trace.step() == Trace.Step.COLLECT) {
            if (taps.size() == MAX_TRACES) {
                return new Trace.Catch(Trace.State.REFUSED, List.of(), 0);
            }
            taps.put(key, new Tap(key, trace));
        }
        if (last == null) {
            return new Trace.Catch(Trace.State.STARTED, List.of(), 0);
        }
        last.expiry.cancel(false);
        return new Trace.Catch(Trace.State.CONTINUED, last.sightings, last.missed);
    }

    void show(
            Trace.Event event,
            ConnectionReport.Identity connection,
            Message message,
            List<? extends DeclaredQueue<?>> queues) {
        for (Tap tap : taps.values()) {
            if (!tap.matches(message, queues)) {
                continue;
            }
            if (tap.sightings.size() == MAX_SIGHTINGS || tap.bytes >= MAX_BYTES) {
                tap.missed++;
                continue;
            }
            Message kept = message.withBodyCutTo(MAX_BODY_BYTES);
            List<String> names = queues.stream()
                    .filter(DeclaredQueue::isListed)
                    .limit(MAX_QUEUE_NAMES)
                    .map(DeclaredQueue::name)
                    .toList();
            tap.bytes += kept.memoryBytes();
            tap.sightings.add(new Trace.Sighting(
                    event, loop.nowMillis(), connection, kept, message.bodySize(), names, queues.size()));
        }
    }

    /** A trace from one collection to the next. */
    private final class Tap {
        final List<Trace.Sighting> sightings = new ArrayList<>();
        final @Nullable ShortString exchange;
        final @Nullable String queue;
        final ScheduledFuture<?> expiry;
        long bytes;
        long missed;

        Tap(Key key, Trace trace) {
            this.exchange = trace.exchange() == null ? null : ShortString.of(trace.exchange());
            this.queue = trace.queue();
            this.expiry = loop.schedule(LEASE_MILLIS, TimeUnit.MILLISECONDS, () -> taps.remove(key, this));
        }

        boolean matches(Message message, List<? extends DeclaredQueue<?>> queues) {
            return (exchange == null || exchange.equals(message.exchange()))
                    && (queue == null
                            || queues.stream().anyMatch(one -> one.name().equals(queue)));
        }
    }
}
