package quarry.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.message.Messages.table;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.queue.Subscriber.Acknowledgement;

class BrowserTest {
    private static final int LARGE_BYTES = 300_000;

    private final Random random = new Random(0);
    private Rig rig = queue();

    @ParameterizedTest
    @ValueSource(longs = {0, 2_000_000, Long.MAX_VALUE})
    void largeMessagesComeInOrderInBoundedPagesWhereverTheyAre(long keptBytes) {
        rig.keptBytes = keptBytes;
        publish(60, LARGE_BYTES);
        Clients clients = new Clients(rig, delivery -> {});
        for (int i = 0; i < 20; i++) {
            rig.run(() -> clients.fetch(Acknowledgement.MANUAL, () -> {}));
            rig.rest();
        }

        BrowsePage first = page(new Browse("", 0, 1000, Integer.MAX_VALUE));
        List<BrowsePage.Item> all = new Tour(rig, random, 7).finish();

        assertThat(first.items()).hasSize(Browser.FULL_PAGE_BYTES / LARGE_BYTES + 1);
        assertThat(all.stream().map(item -> Sent.idOf(item.message())))
                .isEqualTo(IntStream.range(7, 60).boxed().toList());
        assertThat(all)
                .filteredOn(item -> item.state() == BrowsePage.State.UNACKNOWLEDGED)
                .hasSize(13);
    }

    @Test
    void retriesBeyondOneReadAreAllShown() {
        rig = queue("x-delayed-retry-type", "all");
        publish(20, LARGE_BYTES);
        Clients clients = new Clients(rig, delivery -> {});
        for (int i = 0; i < 20; i++) {
            rig.run(() -> clients.fetch(Acknowledgement.MANUAL, () -> {}));
            rig.rest();
            rig.run(() -> rig.core.settle(clients.giveUp(List.copyOf(clients.held), Outcome.RETURNED)));
        }

        List<BrowsePage.Item> all = new Tour(rig, random, 0).finish();

        assertThat(all).allMatch(item -> item.state() == BrowsePage.State.POSTPONED && item.deliveryCount() == 1);
        assertThat(all.stream().map(item -> Sent.idOf(item.message())))
                .isEqualTo(IntStream.range(0, 20).boxed().toList());
    }

    @Test
    void browsingDoesNotKeepAQueueFromExpiring() {
        rig = queue("x-expires", 20);
        publish(1, Integer.BYTES);
        rig.nowMillis += 20;

        rig.run(() -> rig.core.browse(new Browse("", 0, 1, 1), page -> {}));

        assertThat(rig.core.hasExpired()).isTrue();
    }

    @Test
    void aCursorThatThisQueueDidNotGiveIsRefused() {
        String ofAnotherQueue = Place.startOf(1).toCursor(8);
        String beforeTheStart = new Place(1, -1, 0).toCursor(7);

        for (String cursor : List.of("not a cursor", "AAAA", ofAnotherQueue, beforeTheStart)) {
            assertThatThrownBy(() -> page(new Browse(cursor, 0, 1, 1)))
                    .isInstanceOf(BrokerException.class)
                    .hasMessageContaining("cursor");
        }
    }

    private Rig queue(Object... arguments) {
        FieldTable none = FieldTable.EMPTY;
        return new Rig(random, QueueSettings.resolve(QueueType.CLASSIC, table(arguments), none, none), true);
    }

    private void publish(int count, int size) {
        Publication publication = new Publication(Publication.Origin.CLIENT);
        for (int id = 0; id < count; id++) {
            publication.add(new Sent(id, rig.nowMillis, id % 3 > 0, 0, size, null, null, 0).message());
        }
        rig.run(() -> rig.core.publish(publication));
        rig.rest();
    }

    private BrowsePage page(Browse request) {
        List<BrowsePage> pages = new ArrayList<>();
        rig.run(() -> rig.core.browse(request, pages::add));
        rig.rest();
        return pages.get(0);
    }
}
