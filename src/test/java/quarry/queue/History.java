package quarry.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.Seeds.oneOf;
import static quarry.Seeds.pick;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import quarry.queue.Clients.Delivery;
import quarry.queue.Subscriber.Acknowledgement;
import quarry.store.Family;

/** A random life of one queue. Subclasses decide how the I/O goes, and what they expect of each command. */
abstract class History {
    private static final int COMMANDS = 150;
    private static final long LONGER_THAN_ANY_WAIT_MILLIS = 2_000_000;

    final Random random;
    final Scenario scenario;
    final Rig rig;
    final Clients clients;

    History(Random random, Scenario scenario) {
        this.random = random;
        this.scenario = scenario;
        rig = new Rig(random, scenario.settings(), scenario.durable);
        clients = new Clients(rig, this::delivered);
    }

    abstract void publish();

    abstract void transact();

    abstract void settle();

    abstract void purge();

    abstract void restart();

    abstract void browse();

    abstract void passTime(long millis);

    abstract void delivered(Delivery delivery);

    abstract void fetchedNothing();

    abstract void afterCommand();

    abstract void checkAtRest();

    void play() {
        for (int i = 0; i < COMMANDS; i++) {
            command();
            afterCommand();
        }
    }

    private void command() {
        int draw = random.nextInt(-10, 100);
        if (draw < -2) {
            browse();
        } else if (draw < 0) {
            rig.setPaused(random.nextInt(3) == 0);
        } else if (draw < 30) {
            publish();
        } else if (draw < 42) {
            passTime(oneOf(random, 1, 10, 60, 300));
        } else if (draw < 47) {
            rig.keptBytes = oneOf(random, 0L, 0L, 600L, 5000L, Long.MAX_VALUE);
        } else if (draw < 50) {
            rig.run(() -> rig.core.configure(scenario.settings()));
        } else if (draw < 52) {
            purge();
        } else if (draw < 55 && scenario.durable) {
            restart();
        } else if (draw < 58) {
            transact();
        } else if (scenario.type != QueueType.DELAY) {
            consume(draw);
        }
    }

    private void consume(int draw) {
        Acknowledgement acknowledgement = random.nextInt(5) == 0 ? Acknowledgement.AUTOMATIC : Acknowledgement.MANUAL;
        if (draw < 62) {
            int priority = settings().singleActiveConsumer() ? 0 : random.nextInt(2);
            rig.run(() -> clients.subscribe(acknowledgement, oneOf(random, 0, 1, 1, 3, 10, 100), priority));
        } else if (draw < 68 && !clients.subscribed.isEmpty()) {
            rig.run(() -> clients.cancel(pick(random, clients.subscribed)));
        } else if (draw < 70) {
            rig.run(clients::returnCredit);
        } else if (draw < 78 || clients.held.isEmpty()) {
            rig.run(() -> clients.fetch(acknowledgement, random.nextBoolean(), this::fetchedNothing));
        } else if (draw < 80) {
            Delivery delivery = pick(random, clients.held);
            LongList positions = LongList.of(delivery.position());
            rig.run(() -> rig.core.settle(
                    new Settlement(rig.core.epoch() - 1, delivery.subscriberId(), Outcome.ACCEPTED, positions)));
        } else {
            settle();
        }
    }

    QueueSettings settings() {
        return rig.core.settings();
    }

    List<Sent> someMessages() {
        return Stream.generate(() -> scenario.message(rig.nowMillis))
                .limit(random.nextInt(20) == 0 ? 70 : 1 + random.nextInt(4))
                .toList();
    }

    /** Up to {@code limit} deliveries that one subscriber holds, in any order. */
    List<Delivery> someHeld(int limit) {
        long subscriberId = pick(random, clients.held).subscriberId();
        List<Delivery> chosen = new ArrayList<>(clients.held);
        chosen.removeIf(delivery -> delivery.subscriberId() != subscriberId);
        Collections.shuffle(chosen, random);
        return chosen.subList(0, Math.min(limit, chosen.size()));
    }

    abstract void settle(List<Delivery> deliveries, Outcome outcome);

    /** Consumes everything, and checks that nothing is left in memory or in the store. */
    void drain() {
        rig.setPaused(false);
        afterCommand();
        List.copyOf(clients.subscribed).forEach(client -> rig.run(() -> clients.cancel(client)));
        rig.run(() -> clients.subscribe(Acknowledgement.MANUAL, 0, 0));
        int heldBefore;
        do {
            rig.rest();
            checkAtRest();
            rig.pass(LONGER_THAN_ANY_WAIT_MILLIS, this::checkAtRest);
            heldBefore = clients.held.size();
            while (!clients.held.isEmpty()) {
                settle(someHeld(Integer.MAX_VALUE), Outcome.ACCEPTED);
                afterCommand();
            }
            rig.run(clients::returnCredit);
        } while (heldBefore > 0);

        assertThat(rig.core.status()).isEqualTo(new QueueStatus(0, 0, 0, 0, 0, 1));
        assertThat(rig.core.memoryBytes()).isZero();
        assertThat(rig.core.wakeAtMillis()).isEqualTo(QueueCore.NEVER);
        assertThat(rig.store.familiesInUse()).isSubsetOf(Family.QUEUE_STATE);
    }

    void erase() {
        rig.erase();
        assertThat(rig.store.familiesInUse()).isEmpty();
    }
}
