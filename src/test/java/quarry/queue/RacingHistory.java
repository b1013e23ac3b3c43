package quarry.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static quarry.Seeds.oneOf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import quarry.queue.Clients.Delivery;
import quarry.queue.Publication.Origin;
import quarry.store.Batch;

/** Commands and crashes come while I/O is under way. The outcome is not fixed, but the queue's promises are. */
final class RacingHistory extends History {
    private static final int NOT_YET = Integer.MAX_VALUE;

    /** What is known to have become of a message. */
    private static final class Fate {
        final Sent sent;
        final Origin origin;
        boolean confirmed;
        boolean delivered;
        boolean held;
        boolean rejected;

        /** A whole tour did not show it, though it began after the confirm. */
        boolean missed;

        /** A consumer or an exchange took it, or a purge or a restart may rightly have removed it. */
        boolean accountedFor;

        /** It must not be delivered again while this many batches survive. */
        int goneWithBatches = NOT_YET;

        Fate(Sent sent, Origin origin) {
            this.sent = sent;
            this.origin = origin;
        }
    }

    private final Map<Integer, Fate> fates = new HashMap<>();
    private final Map<Integer, Integer> lastIdByPriority = new HashMap<>();
    private final List<Publication> unanswered = new ArrayList<>();
    private final int stepsPerCommand;
    private int openRequests;
    private boolean erased;
    private Tour tour;
    private List<Fate> confirmedBeforeTour;

    RacingHistory(Random random) {
        super(random, new Scenario(random));
        rig.readAheadBytes = oneOf(random, 1, 2000, 1 << 20);
        rig.onForward = (message, reason) -> fates.get(Sent.idOf(message)).accountedFor = true;
        if (scenario.durable && random.nextBoolean()) {
            rig.replicate();
        }
        stepsPerCommand = oneOf(random, 2, 5, 20);
    }

    private List<Fate> newFates(Origin origin) {
        List<Fate> added =
                someMessages().stream().map(sent -> new Fate(sent, origin)).toList();
        added.forEach(fate -> fates.put(fate.sent.id(), fate));
        return added;
    }

    @Override
    void publish() {
        Origin origin = oneOf(random, Origin.CLIENT, Origin.CLIENT, Origin.CLIENT, Origin.DEAD_LETTER, Origin.DELAY);
        List<Fate> added = newFates(origin);
        Publication publication = new Publication(origin);
        added.forEach(fate -> publication.add(fate.sent.message()));
        unanswered.add(publication);
        publication.arrive(0, () -> {
            assertTrue(unanswered.remove(publication), "answered twice");
            for (int i = 0; i < added.size(); i++) {
                added.get(i).confirmed = !publication.refused().contains(i);
            }
        });
        rig.run(() -> rig.core.publish(publication));
    }

    @Override
    void transact() {
        List<Fate> added = newFates(Origin.TRANSACTION);
        TransactionPart part = new TransactionPart();
        added.forEach(fate -> part.messages().add(fate.sent.message()));
        if (!clients.held.isEmpty()) {
            part.settlements().add(giveUp(someHeld(3), oneOf(random, Outcome.values())));
        }
        openRequests++;
        rig.run(() -> rig.core.apply(
                part,
                new Batch(),
                false,
                () -> rig.core.afterSync(() -> {
                    openRequests--;
                    added.forEach(fate -> fate.confirmed = true);
                })));
    }

    @Override
    void settle() {
        settle(someHeld(oneOf(random, 1, 3, 100)), oneOf(random, Outcome.values()));
    }

    @Override
    void settle(List<Delivery> deliveries, Outcome outcome) {
        rig.run(() -> rig.core.settle(giveUp(deliveries, outcome)));
    }

    private Settlement giveUp(List<Delivery> deliveries, Outcome outcome) {
        for (Delivery delivery : deliveries) {
            Fate fate = fates.get(delivery.id());
            fate.held = false;
            boolean counts = outcome == Outcome.FAILED || outcome == Outcome.RETURNED;
            fate.rejected = outcome == Outcome.REJECTED
                    || (counts && delivery.count() >= settings().deliveryLimit());
            if (outcome == Outcome.ACCEPTED) {
                remove(fate);
            }
        }
        return clients.giveUp(deliveries, outcome);
    }

    private void remove(Fate fate) {
        fate.accountedFor = true;
        fate.goneWithBatches = Math.min(fate.goneWithBatches, rig.flushes + 1);
    }

    @Override
    void purge() {
        openRequests++;
        rig.run(() -> rig.core.afterEarlierPublications(() -> {
            for (Fate fate : fates.values()) {
                // One that is neither confirmed nor delivered may still be on its way in.
                if (!fate.held && !fate.rejected && (fate.confirmed || fate.delivered)) {
                    remove(fate);
                }
                fate.accountedFor |= !fate.held && !fate.rejected;
            }
            rig.core.purge(count -> openRequests--);
        }));
    }

    @Override
    void restart() {
        if (random.nextInt(4) == 0) {
            rig.restart();
        } else {
            rig.crash(random.nextInt(rig.store.syncedBatches(), rig.store.writtenBatches() + 1));
        }
        for (Fate fate : fates.values()) {
            fate.held = false;
            fate.rejected = false;
            // A crash brings back what had just left.
            fate.missed = false;
            fate.accountedFor |= !fate.sent.survivesRestartIn(settings());
            if (fate.goneWithBatches > rig.store.writtenBatches()) {
                fate.goneWithBatches = NOT_YET;
            }
        }
        clients.disconnect();
        lastIdByPriority.clear();
        unanswered.clear();
        openRequests = 0;
        tour = null;
        rig.run(() -> {});
    }

    @Override
    void browse() {
        if (tour == null) {
            tour = new Tour(rig, random, 0);
            confirmedBeforeTour =
                    fates.values().stream().filter(fate -> fate.confirmed).toList();
        }
        if (!tour.isOver() && !tour.isWaiting()) {
            tour.askForNextPage();
        }
    }

    private void checkTour() {
        List<Integer> ids = tour.items.stream()
                .filter(item -> item.state() != BrowsePage.State.LEAVING)
                .filter(item -> item.deliveryCount() == 0 || !scenario.has(Scenario.Feature.RETRY))
                .map(item -> Sent.idOf(item.message()))
                .toList();
        assertThat(ids).doesNotHaveDuplicates();
        for (Fate fate : confirmedBeforeTour) {
            fate.missed |= !fate.delivered && !ids.contains(fate.sent.id());
        }
        tour = null;
    }

    @Override
    void passTime(long millis) {
        if (random.nextInt(4) == 0) {
            rig.pass(millis, this::checkAtRest);
        } else {
            rig.nowMillis += millis;
        }
    }

    @Override
    void delivered(Delivery delivery) {
        Fate fate = fates.get(delivery.id());
        assertFalse(fate.missed, () -> fate.sent + " was in the queue, and browsing missed it");
        assertFalse(fate.held, () -> fate.sent + " is held by two consumers");
        assertFalse(fate.rejected, () -> fate.sent + " was rejected");
        assertEquals(NOT_YET, fate.goneWithBatches, () -> fate.sent + " was acknowledged or purged");
        assertTrue(delivery.redelivered() || !fate.delivered, () -> fate.sent + " comes again without a mark");
        if (!fate.delivered && fate.origin == Origin.CLIENT) {
            Integer previous = lastIdByPriority.put(fate.sent.priorityIn(settings()), delivery.id());
            assertTrue(previous == null || previous < delivery.id(), () -> fate.sent + " was overtaken");
        }
        fate.delivered = true;
        if (delivery.acknowledgement() == Subscriber.Acknowledgement.AUTOMATIC) {
            remove(fate);
        } else {
            fate.held = true;
        }
    }

    @Override
    void fetchedNothing() {
        assertTrue(erased || rig.core.status().ready() == 0, "a fetch found nothing");
    }

    @Override
    void afterCommand() {
        for (int steps = random.nextInt(stepsPerCommand); steps > 0; steps--) {
            rig.step();
        }
        if (tour != null && tour.isOver()) {
            checkTour();
        }
    }

    @Override
    void checkAtRest() {
        clients.checkNobodyWaitsInVain();
        assertTrue(tour == null || !tour.isWaiting(), "a page never came");
        assertEquals(0, openRequests, "purges and transactions without an answer");
        assertEquals(clients.held.size(), rig.core.status().unacknowledged());
        assertEquals(0, rig.core.status().leaving());
        boolean mayWaitForRoom = rig.core.status().ready() > 0;
        for (Publication publication : unanswered) {
            assertTrue(mayWaitForRoom && publication.origin == Origin.DEAD_LETTER, "a publication has no answer");
        }
    }

    @Override
    void drain() {
        super.drain();
        List<Sent> missing = fates.values().stream()
                .filter(fate -> fate.confirmed && !fate.accountedFor && !hasOriginal(fate))
                .map(fate -> fate.sent)
                .toList();
        // Without a dead-letter exchange, the queue tells only how many it drops.
        assertThat(missing).as("confirmed and lost").hasSizeLessThanOrEqualTo(rig.dropped);
    }

    private boolean hasOriginal(Fate duplicate) {
        String key = duplicate.sent.key();
        return key != null
                && fates.values().stream()
                        .anyMatch(other -> key.equals(other.sent.key())
                                && other != duplicate
                                && (other.accountedFor || rig.dropped > 0));
    }

    @Override
    void erase() {
        erased = true;
        super.erase();
        assertThat(unanswered).isEmpty();
        assertTrue(tour == null || !tour.isWaiting(), "a page never came");
    }
}
