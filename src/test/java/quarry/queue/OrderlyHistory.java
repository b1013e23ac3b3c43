package quarry.queue;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static quarry.Seeds.oneOf;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import quarry.queue.Clients.Delivery;
import quarry.queue.Publication.Origin;
import quarry.queue.Scenario.Feature;
import quarry.store.Batch;

/** All I/O completes between commands, so the queue must do exactly what a {@link PlainQueue} does. */
final class OrderlyHistory extends History {
    private final PlainQueue model = new PlainQueue(rig);
    private final List<String> departures = new ArrayList<>();

    OrderlyHistory(Random random) {
        super(random, new Scenario(random).withoutRaces());
        rig.onForward = (message, reason) -> departures.add(Sent.idOf(message) + " " + reason);
        // Retries that are due together must come back in one read, or consumers get the first before the rest.
        rig.readAheadBytes = scenario.has(Feature.RETRY) ? Integer.MAX_VALUE : oneOf(random, 1, 2000, 1 << 20);
    }

    @Override
    void publish() {
        List<Sent> messages = someMessages();
        if (scenario.has(Feature.LENGTH)) {
            // Whether the second fits depends on whether a consumer took the first.
            messages.forEach(sent -> publish(List.of(sent)));
        } else {
            publish(messages);
        }
    }

    private void publish(List<Sent> messages) {
        Publication publication = new Publication(Origin.CLIENT);
        List<Integer> refused = new ArrayList<>();
        for (Sent sent : messages) {
            if (!model.publish(sent, Origin.CLIENT)) {
                refused.add(publication.size());
            }
            publication.add(sent.message());
        }
        rig.run(() -> rig.core.publish(publication));
        afterCommand();
        assertTrue(publication.isAnswered());
        assertEquals(refused, publication.refused());
    }

    @Override
    void transact() {
        TransactionPart part = new TransactionPart();
        for (Sent sent : someMessages()) {
            model.publish(sent, Origin.TRANSACTION);
            part.messages().add(sent.message());
        }
        apply(part, false);
    }

    private void apply(TransactionPart part, boolean recovered) {
        AtomicLong synced = new AtomicLong();
        rig.run(() -> rig.core.apply(part, new Batch(), recovered, () -> rig.core.afterSync(synced::incrementAndGet)));
        afterCommand();
        assertEquals(1, synced.get());
    }

    @Override
    void settle() {
        Outcome outcome = oneOf(random, Outcome.values());
        // Requeued messages come back as their reads complete, so only one at a time has a certain order.
        boolean requeues = outcome == Outcome.FAILED || outcome == Outcome.RETURNED;
        settle(someHeld(requeues ? 1 : oneOf(random, 1, 3, 100)), outcome);
    }

    @Override
    void settle(List<Delivery> deliveries, Outcome outcome) {
        deliveries.forEach(delivery -> model.settle(delivery.id(), outcome));
        rig.run(() -> rig.core.settle(clients.giveUp(deliveries, outcome)));
    }

    @Override
    void purge() {
        long expected = model.purge();
        AtomicLong purged = new AtomicLong(-1);
        rig.run(() -> rig.core.purge(purged::set));
        rig.rest();
        assertEquals(expected, purged.get());
    }

    @Override
    void restart() {
        boolean crash = random.nextBoolean();
        boolean interruptsTransaction = crash
                && !clients.held.isEmpty()
                && !scenario.has(Feature.LENGTH)
                && !scenario.has(Feature.OWN_TTL)
                && !scenario.has(Feature.QUEUE_TTL);
        List<Delivery> settled = interruptsTransaction ? someHeld(3) : List.of();
        Outcome outcome = oneOf(random, Outcome.ACCEPTED, Outcome.REJECTED);
        TransactionPart part = new TransactionPart();
        if (interruptsTransaction) {
            part.settlements().add(clients.giveUp(settled, outcome));
        }
        if (crash) {
            rig.crash(rig.store.writtenBatches());
        } else {
            rig.restart();
        }
        clients.disconnect();
        model.restart(crash);
        for (Delivery delivery : settled) {
            if (delivery.message().isPersistent() || scenario.type == QueueType.QUORUM) {
                model.hold(delivery.id());
                model.settle(delivery.id(), outcome);
            }
        }
        if (interruptsTransaction) {
            apply(TransactionPart.decode(part.encode()), true);
        } else {
            rig.run(() -> {});
        }
    }

    @Override
    void browse() {
        List<PlainQueue.Item> all = model.contents();
        int skip = oneOf(random, 0, 0, random.nextInt(all.size() + 1));
        long memoryBytes = rig.core.memoryBytes();

        List<BrowsePage.Item> shown = new Tour(rig, random, skip).finish();

        assertEquals(memoryBytes, rig.core.memoryBytes(), "memory");
        assertEquals(all.size() - skip, shown.size(), "messages shown");
        for (int i = 0; i < shown.size(); i++) {
            PlainQueue.Item expected = all.get(skip + i);
            BrowsePage.Item item = shown.get(i);
            assertEquals(expected.sent.id(), Sent.idOf(item.message()));
            assertEquals(expected.sent.size(), item.bodySize());
            assertEquals(model.stateOf(expected), item.state());
            assertEquals(expected.deliveryCount, item.deliveryCount());
            if (expected.delivered || !expected.sawCrash) {
                assertEquals(expected.delivered, item.redelivered(), "redelivered");
            }
        }
    }

    @Override
    void passTime(long millis) {
        rig.pass(millis, this::checkAtRest);
    }

    @Override
    void delivered(Delivery delivery) {
        PlainQueue.Item expected = model.take();
        assertNotNull(expected, "nothing is ready");
        assertEquals(expected.sent.id(), delivery.id(), () -> "the head at " + rig.nowMillis + " is " + expected.sent);
        assertArrayEquals(expected.sent.message().body(), delivery.message().body());
        if (expected.delivered || !expected.sawCrash) {
            assertEquals(expected.delivered, delivery.redelivered(), "redelivered");
        }
        assertEquals(expected.deliveryCount, delivery.count(), "the delivery count");
        expected.delivered = true;
        if (delivery.acknowledgement() == Subscriber.Acknowledgement.AUTOMATIC) {
            model.settle(delivery.id(), Outcome.ACCEPTED);
        }
    }

    @Override
    void fetchedNothing() {
        assertNull(model.take(), "a fetch found nothing");
    }

    @Override
    void afterCommand() {
        rig.rest();
        checkAtRest();
    }

    @Override
    void checkAtRest() {
        assertEquals(model.comeToRest(clients.subscribed.size()), rig.core.status());
        Collections.sort(departures);
        Collections.sort(model.departures);
        assertEquals(model.departures, departures);
        departures.clear();
        model.departures.clear();
        assertEquals(model.dropped, rig.dropped, "messages dropped");
        assertEquals(model.duplicates, rig.duplicates, "duplicates dropped");
        clients.checkNobodyWaitsInVain();
    }
}
