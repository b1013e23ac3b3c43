package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.Envelope;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private static final String QUEUE = "orders";
    private static final Envelope FRESH = new Envelope(1, false, "", QUEUE);
    private static final Envelope REDELIVERED = new Envelope(1, true, "", QUEUE);
    private static final Parcel FIRST = new Parcel(7, 0);
    private static final Parcel SECOND = new Parcel(7, 1);

    private final Ledger ledger = new Ledger();

    @BeforeEach
    void publishTwo() {
        ledger.publishing(FIRST, List.of(QUEUE));
        ledger.publishing(SECOND, List.of(QUEUE));
    }

    @Test
    void markedRepeatAndMissingUnconfirmedMessageBreakNoPromise() {
        ledger.confirmed(FIRST);
        deliver(FIRST, FRESH);
        ledger.consumerStarting(QUEUE);
        deliver(FIRST, REDELIVERED);
        ledger.acknowledging(QUEUE, FIRST);

        assertThat(ledger.violations()).isEmpty();
    }

    @Test
    void confirmedMessageIsLostUntilItIsAcknowledged() {
        ledger.confirmed(FIRST);
        assertViolation("lost");
        deliver(FIRST, FRESH);
        assertViolation("lost");
    }

    @Test
    void eachQueueOfAFanoutOwesItsOwnCopy() {
        ledger.publishing(FIRST, List.of("audit"));
        ledger.confirmed(FIRST);
        deliver(FIRST, FRESH);
        ledger.acknowledging(QUEUE, FIRST);

        assertViolation("lost");
    }

    @Test
    void amongManyConsumersTheUnmarkedCopyMayComeLastButOnlyOnce() {
        ledger.allowManyConsumers(QUEUE);
        deliver(FIRST, REDELIVERED);
        deliver(FIRST, FRESH);
        assertThat(ledger.violations()).isEmpty();

        deliver(FIRST, FRESH);

        assertViolation("not marked redelivered");
    }

    @Test
    void aTransactionInOneQueueOfTwoIsAppliedInPart() {
        ledger.expectAllOrNothing(FIRST.sender());
        ledger.publishing(FIRST, List.of("audit"));

        deliver(FIRST, FRESH);

        assertViolation("applied in part");
    }

    @Test
    void oneFlippedBitIsDamage() {
        byte[] body = FIRST.body(100);
        body[99] ^= 1;
        ledger.delivered(QUEUE, FRESH, body);

        assertViolation("damaged");
    }

    @Test
    void messageInAQueueThatItWasNotSentToIsInvented() {
        ledger.delivered("audit", FRESH, FIRST.body(100));

        assertViolation("invented");
    }

    @Test
    void overtakingIsReorderingEvenAcrossConsumers() {
        deliver(SECOND, FRESH);
        ledger.consumerStarting(QUEUE);
        deliver(FIRST, REDELIVERED);

        assertViolation("reordered");
    }

    @Test
    void redeliveriesMustKeepTheirOrderToo() {
        deliver(FIRST, FRESH);
        deliver(SECOND, FRESH);
        ledger.consumerStarting(QUEUE);
        deliver(SECOND, REDELIVERED);
        deliver(FIRST, REDELIVERED);

        assertViolation("reordered");
    }

    @Test
    void repeatMustBeMarked() {
        deliver(FIRST, FRESH);
        ledger.consumerStarting(QUEUE);
        deliver(FIRST, FRESH);

        assertViolation("not marked redelivered");
    }

    private void deliver(Parcel parcel, Envelope envelope) {
        ledger.delivered(QUEUE, envelope, parcel.body(100));
    }

    private void assertViolation(String kind) {
        assertThat(ledger.violations()).singleElement().asString().startsWith(kind + ":");
    }
}
