package quarry.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.topology.Durability.DURABLE;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import quarry.store.MemoryStore;

class TopologyTest {
    private final Vhost vhost = new Vhost(new MemoryStore());

    @Test
    void eachQueueIsReachedOnceHoweverManyWaysLeadToIt() {
        vhost.exchange("left", DURABLE, Lifetime.UNTIL_DELETED);
        vhost.exchange("right", DURABLE, Lifetime.UNTIL_DELETED);
        vhost.bind("left", "right", "k");
        vhost.bind("right", "left", "k");
        for (int count = 1; count <= 20; count++) {
            vhost.queue("q" + count, DURABLE);
            vhost.bind("left", "q" + count, "k");
            vhost.bind("right", "q" + count, "k");

            assertThat(vhost.route("left", "k")).hasSize(count).doesNotHaveDuplicates();
        }
    }

    @Test
    void alternateExchangesTakeOnlyWhatMatchesNothingAndMayFormACycle() {
        vhost.exchange("first", DURABLE, Lifetime.UNTIL_DELETED, "alternate-exchange", "second");
        vhost.exchange("second", DURABLE, Lifetime.UNTIL_DELETED, "alternate-exchange", "first");
        List.of("q1", "q2").forEach(queue -> vhost.queue(queue, DURABLE));
        vhost.bind("first", "q1", "a");
        List.of("a", "b").forEach(key -> vhost.bind("second", "q2", key));

        assertThat(vhost.route("first", "a")).containsExactly("q1");
        assertThat(vhost.route("first", "b")).containsExactly("q2");
        assertThat(vhost.route("first", "c")).isEmpty();
    }

    @Test
    void autoDeletionRunsDownALongChainInOneWrite() {
        DeclaredQueue<String> queue = vhost.queue("q", DURABLE);
        List<String> chain = IntStream.range(0, 10_000).mapToObj(i -> "e" + i).toList();
        String destination = "q";
        for (String exchange : chain) {
            vhost.exchange(exchange, DURABLE, Lifetime.AUTO_DELETE);
            vhost.bind(exchange, destination, "k");
            destination = exchange;
        }
        int batchesBefore = vhost.store.writtenBatches();

        vhost.apply(new Change.DeleteQueue(queue));

        assertThat(vhost.store.writtenBatches()).isEqualTo(batchesBefore + 1);
        assertThat(chain).noneMatch(vhost::has).noneMatch(vhost.afterCrash()::has);
    }

    @Test
    void aQueueThatWasDeletedJustBeforeACrashLeavesATombstoneUntilItsDataIsGone() {
        DeclaredQueue<String> deleted = vhost.queue("q1", DURABLE);
        vhost.queue("q2", DURABLE);
        vhost.apply(new Change.DeleteQueue(deleted));

        Vhost restarted = vhost.afterCrash();
        List<Catalog.Tombstone> tombstones = restarted.schema.catalog().tombstones();
        assertThat(tombstones)
                .containsExactly(new Catalog.Tombstone(
                        deleted.identity().group(), deleted.identity().id()));

        restarted.apply(new Change.RemoveTombstones(tombstones));
        assertThat(restarted.afterCrash().schema.catalog().tombstones()).isEmpty();
    }
}
