package quarry.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.message.Messages.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import quarry.message.FieldTable;
import quarry.queue.Clients.Delivery;
import quarry.queue.Subscriber.Acknowledgement;
import quarry.store.Family;

class QueueCoreTest {
    private final List<Integer> delivered = new ArrayList<>();
    private Rig rig;
    private Clients clients;

    @Test
    void aMessageSettledBeforeItsWriteIsConfirmedAndNeverWritten() {
        declare(QueueType.CLASSIC);
        subscribe(0);
        Publication publication = publish(Sent.plain(1, true));
        assertThat(publication.isAnswered()).isFalse();

        settleOldest(Outcome.ACCEPTED);

        assertThat(publication.isAnswered()).isTrue();
        rig.rest();
        assertThat(rig.store.entries(Family.CHUNKS)).isEmpty();
    }

    @Test
    void aMessageThatWaitsForARetryIsConfirmedOnlyByTheWriteOfItsNewPlace() {
        declare(QueueType.CLASSIC, "x-delayed-retry-type", "all");
        subscribe(0);
        Publication publication = publish(Sent.plain(1, true));

        settleOldest(Outcome.RETURNED);

        assertThat(publication.isAnswered()).isFalse();
        rig.rest();
        assertThat(publication.isAnswered()).isTrue();
    }

    @Test
    void aHoarderGetsMoreOnceOtherQueuesHaveGivenMemoryBack() {
        declare(QueueType.CLASSIC);
        rig.maxHeldByEach = 1;
        subscribe(0);
        publish(Sent.plain(1, false));
        publish(Sent.plain(2, false));
        assertThat(rig.core.status().ready()).isOne();

        rig.maxHeldByEach = Integer.MAX_VALUE;
        rig.core.setTime(rig.core.wakeAtMillis());
        rig.core.advance();

        assertThat(rig.core.status().ready()).isZero();
    }

    @Test
    void aTransientMessageTouchesTheDiskOnlyWhenMemoryIsShort() {
        declare(QueueType.CLASSIC);
        assertThat(publish(Sent.plain(1, false)).isAnswered()).isTrue();
        rig.rest();
        assertThat(rig.store.familiesInUse()).isEmpty();

        pageOut();

        assertThat(rig.store.entries(Family.SPILL)).hasSize(1);
        assertThat(rig.store.entries(Family.CHUNKS)).isEmpty();
    }

    @Test
    void memoryDoesNotGrowWithTheNumberOfOneMessageChunks() {
        declare(QueueType.CLASSIC);
        rig.keptBytes = 1000;
        for (int id = 0; id < 3000; id++) {
            publish(Sent.plain(id, true));
            rig.rest();
        }

        assertThat(rig.store.entries(Family.CHUNKS)).hasSize(3000);
        assertThat(rig.core.memoryBytes()).isLessThanOrEqualTo(1000);
        rig.restart();
        assertThat(rig.core.status().ready()).isEqualTo(3000);
        assertThat(rig.core.memoryBytes()).isZero();
    }

    @Test
    void aMessageBehindOneWithoutATimeToLiveExpiresOnTimeFromTheDisk() {
        declare(QueueType.CLASSIC);
        publish(Sent.plain(1, true));
        pageOut();
        publish(expiring(2, 100));
        rig.restart();

        rig.pass(98, () -> {});
        assertThat(rig.dropped).isZero();
        rig.pass(1, () -> {});
        assertThat(rig.dropped).isOne();
    }

    @Test
    void theDeadlineOfAMessageSettledWhilePagedOutDoesNotKeepTheQueueBusy() {
        declare(QueueType.CLASSIC);
        publish(expiring(1, 100));
        publish(Sent.plain(2, true));
        rig.run(() -> clients.fetch(Acknowledgement.MANUAL, () -> {}));
        pageOut();
        settleOldest(Outcome.ACCEPTED);

        rig.pass(200, () -> {});

        assertThat(rig.store.entries(Family.SCHEDULE)).isEmpty();
        assertThat(rig.core.status().ready()).isOne();
    }

    @Test
    void aMessageWithATimeToLiveOfZeroReachesAWaitingConsumerAfterARestart() {
        declare(QueueType.CLASSIC);
        publish(Sent.plain(1, false));
        rig.restart();
        subscribe(0);

        publish(expiring(2, 0));

        assertThat(delivered).containsExactly(2);
    }

    @Test
    void aLengthLimitDropsNothingThatAConsumerGetsAfterTheNextSync() {
        declare(QueueType.CLASSIC, "x-max-length", 1, "x-message-deduplication", true);
        subscribe(0);

        List.of(1, 2, 3).forEach(id -> publish(Sent.plain(id, true)));
        rig.rest();

        assertThat(delivered).containsExactly(1, 2, 3);
    }

    @Test
    void aRequeuedMessageKeepsItsPlaceThoughItIsPagedOut() {
        declare(QueueType.QUORUM);
        subscribe(1);
        publish(Sent.plain(1, true));
        pageOut();
        publish(Sent.plain(2, true));

        settleOldest(Outcome.RETURNED);
        rig.rest();

        assertThat(delivered).containsExactly(1, 1);
    }

    @Test
    void aPurgeTakesAMessageThatIsStillBeingReadForItsRetry() {
        declare(QueueType.CLASSIC, "x-delayed-retry-type", "all");
        subscribe(1);
        publish(Sent.plain(1, true));
        pageOut();
        settleOldest(Outcome.RETURNED);

        List<Long> purged = new ArrayList<>();
        rig.run(() -> rig.core.purge(purged::add));
        rig.rest();
        rig.restart();

        assertThat(purged).containsExactly(1L);
        assertThat(rig.core.status()).isEqualTo(new QueueStatus(0, 0, 0, 0, 0, 0));
    }

    @Test
    void aMessageDoesNotExpireWhileItsConsumerOnlyWaitsForTheSyncOfItsKey() {
        declare(QueueType.CLASSIC, "x-message-deduplication", true, "x-message-ttl", 0);
        subscribe(1);

        publish(new Sent(1, rig.nowMillis, true, 0, Integer.BYTES, null, "a", 0));
        rig.rest();
        publish(new Sent(2, rig.nowMillis, true, 0, Integer.BYTES, null, "b", 0));
        rig.rest();

        assertThat(delivered).containsExactly(1);
        assertThat(rig.dropped).as("expired for want of a consumer with room").isOne();
    }

    @Test
    void aQueueDoesNotExpireWhileItReadsMessagesThatAreDueToBeDeadLettered() {
        declare(QueueType.CLASSIC, "x-message-ttl", 10, "x-expires", 20, "x-dead-letter-exchange", "dead");
        publish(new Sent(1, rig.nowMillis, true, 0, Integer.BYTES, null, null, 0));
        pageOut();

        rig.core.setTime(rig.nowMillis + 20);
        rig.core.advance();

        assertThat(rig.core.status().ready()).isOne();
        assertThat(rig.core.hasExpired()).isFalse();
    }

    @Test
    void aPausedQueueDoesNotExpireAndItsTimeStartsAgainWhenItResumes() {
        declare(QueueType.CLASSIC, "x-expires", 20);
        rig.setPaused(true);
        rig.nowMillis += 1000;
        rig.run(() -> {});
        assertThat(rig.core.hasExpired()).isFalse();

        rig.setPaused(false);

        assertThat(rig.core.wakeAtMillis()).isEqualTo(rig.nowMillis + 20);
    }

    @Test
    void theOldestReadyMessageTellsItsTimeOnlyWhileItIsInMemory() {
        declare(QueueType.CLASSIC);
        assertThat(rig.core.oldestMillis()).isEqualTo(QueueCore.NEVER);
        publish(new Sent(1, 100, true, 0, Integer.BYTES, null, null, 0));
        publish(new Sent(2, 200, true, 0, Integer.BYTES, null, null, 0));
        assertThat(rig.core.oldestMillis()).isEqualTo(100);

        subscribe(1);
        assertThat(rig.core.oldestMillis()).isEqualTo(200);

        pageOut();
        assertThat(rig.core.oldestMillis()).isEqualTo(QueueCore.NEVER);
    }

    private void declare(QueueType type, Object... arguments) {
        rig = new Rig(
                new Random(0), QueueSettings.resolve(type, table(arguments), FieldTable.EMPTY, FieldTable.EMPTY), true);
        clients = new Clients(rig, delivery -> delivered.add(delivery.id()));
    }

    private Sent expiring(int id, long ttlMillis) {
        return new Sent(id, rig.nowMillis, true, 0, Integer.BYTES, ttlMillis, null, 0);
    }

    private Publication publish(Sent sent) {
        Publication publication = new Publication(Publication.Origin.CLIENT);
        publication.add(sent.message());
        rig.run(() -> rig.core.publish(publication));
        return publication;
    }

    private void subscribe(int prefetch) {
        rig.run(() -> clients.subscribe(Acknowledgement.MANUAL, prefetch, 0));
    }

    private void settleOldest(Outcome outcome) {
        Delivery oldest = clients.held.get(0);
        rig.run(() -> rig.core.settle(clients.giveUp(List.of(oldest), outcome)));
    }

    private void pageOut() {
        rig.keptBytes = 0;
        rig.rest();
    }
}
