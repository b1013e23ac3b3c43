package quarry.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.Seeds.oneOf;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import quarry.queue.BrowsePage.Item;

/** One pass through a queue, in pages of random sizes. */
final class Tour {
    final List<Item> items = new ArrayList<>();
    private final Rig rig;
    private final Random random;
    private long skip;
    private String cursor = "";
    private boolean waiting;

    Tour(Rig rig, Random random, long skip) {
        this.rig = rig;
        this.random = random;
        this.skip = skip;
    }

    boolean isOver() {
        return cursor == null;
    }

    boolean isWaiting() {
        return waiting;
    }

    void askForNextPage() {
        Browse request = new Browse(cursor, skip, oneOf(random, 1, 7, 100, 1000), oneOf(random, 4, 30, 1 << 20));
        skip = 0;
        waiting = true;
        rig.run(() -> rig.core.browse(request, page -> {
            assertThat(waiting).as("one page for one request").isTrue();
            assertThat(page.items().size()).isLessThanOrEqualTo(request.maxMessages());
            for (Item item : page.items()) {
                assertThat(item.message().bodySize()).isEqualTo(Math.min(item.bodySize(), request.maxBodyBytes()));
            }
            waiting = false;
            items.addAll(page.items());
            cursor = page.nextCursor();
        }));
    }

    List<Item> finish() {
        while (!isOver()) {
            askForNextPage();
            rig.rest();
            assertThat(waiting).as("a page that never comes").isFalse();
        }
        return items;
    }
}
