package quarry.broker.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;
import quarry.broker.memory.ClientMemory.Reservation;

class ClientMemoryTest {
    private final ClientMemory memory = new ClientMemory(1000);
    private final Deque<Runnable> tasks = new ArrayDeque<>();
    private final List<String> revoked = new ArrayList<>();

    private Reservation holding(String name, long bytes) {
        Reservation reservation = memory.reserve(tasks::add, reason -> revoked.add(name));
        reservation.resize(bytes);
        return reservation;
    }

    private List<String> revocations() {
        tasks.forEach(Runnable::run);
        return revoked;
    }

    @Test
    void theHoarderGoesRatherThanTheNewcomer() {
        holding("hoarder", 950);
        Reservation newcomer = holding("newcomer", 100);

        assertThat(revocations()).containsExactly("hoarder");
        assertThatNoException().isThrownBy(newcomer::check);
    }

    @Test
    void whatIsBeingCommittedStaysAndCostsNobodyElseTheirs() {
        holding("committing", 950).makeIrrevocable();

        holding("newcomer", 100);

        assertThat(revocations()).isEmpty();
        assertThatThrownBy(holding("greedy", 901)::check).hasMessageContaining("used up their 1000 bytes");
    }

    @Test
    void oneThatFinishesBeforeItHearsIsSpared() {
        holding("quick", 1001).resize(0);

        assertThat(revocations()).isEmpty();
    }

    @Test
    void aSharedBodyCountsOnce() {
        byte[] body = new byte[900];
        List<Reservation> readers = List.of(holding("a", 0), holding("b", 0));
        readers.forEach(reader -> reader.share(body));
        readers.get(0).unshare(body);

        assertThat(revocations()).isEmpty();
        assertThat(memory.isTight()).isTrue();
        readers.get(1).unshare(body);
        assertThat(memory.isTight()).isFalse();
    }
}
