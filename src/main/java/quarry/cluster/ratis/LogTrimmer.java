package quarry.cluster.ratis;

import java.util.List;
import java.util.OptionalLong;
import org.jboss.logging.Logger;
import quarry.store.StoreException;

/** Keeps the logs short. Ratis's own way would stop applying entries for as long as the store takes to flush. */
final class LogTrimmer implements Runnable {
    private static final Logger LOG = Logger.getLogger(LogTrimmer.class);

    static final long PERIOD_MILLIS = 250;

    /** A log is cut back to this once it has twice as much. A node that misses more needs a snapshot. */
    private static final long KEPT_BYTES = 24L * 1024 * 1024;

    /** Ratis keeps a few hundred bytes in memory for each entry of a log. */
    private static final long KEPT_ENTRIES = 20_000;

    private final Member member;
    private final Replicas replicas;

    LogTrimmer(Member member, Replicas replicas) {
        this.member = member;
        this.replicas = replicas;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // What is not purged now is purged next time.
    public void run() {
        for (Replica replica : replicas.all()) {
            try {
                replica.consensus()
                        .ifPresent(consensus -> lastToDrop(replica, consensus).ifPresent(index -> {
                            member.store.flush();
                            consensus.log().purge(index);
                        }));
            } catch (StoreException | IllegalArgumentException | IllegalStateException e) {
                LOG.debug("A replica or the store closed while its log was trimmed", e);
            } catch (RuntimeException e) {
                // It would cancel all later rounds, and the logs would grow without end.
                LOG.warnf(e, "Cannot trim the log of group %d", replica.group);
            }
        }
    }

    private OptionalLong lastToDrop(Replica replica, Consensus consensus) {
        List<Segment> segments = replica.files.segments();
        long bytes = segments.stream().mapToLong(Segment::bytes).sum();
        long end = consensus.log().getNextIndex();
        OptionalLong last = OptionalLong.empty();
        if (segments.isEmpty()
                || (bytes < 2 * KEPT_BYTES && end - segments.get(0).firstIndex() < 2 * KEPT_ENTRIES)) {
            return last;
        }
        long applied = replica.data.record().mark().index();
        boolean hasRoom = replica.files.root().toFile().getUsableSpace() > bytes;
        for (Segment oldest : segments) {
            if ((bytes <= KEPT_BYTES && end - oldest.firstIndex() <= KEPT_ENTRIES)
                    || oldest.lastIndex() >= applied
                    || (hasRoom && consensus.followers.holdBack(oldest.lastIndex(), bytes))) {
                break;
            }
            last = OptionalLong.of(oldest.lastIndex());
            bytes -= oldest.bytes();
        }
        return last;
    }
}
