package quarry.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quarry.message.Message;
import quarry.queue.BrowsePage.Item;
import quarry.queue.Stretch.Sighting;
import quarry.store.StoreReader;

/** Fills pages with a queue's messages, one {@link Stretch} at a time. It changes nothing in the queue. */
final class Browser {
    /** A page takes no more messages beyond this. */
    static final int FULL_PAGE_BYTES = 4 * 1024 * 1024;

    private final QueueContext context;
    private final QueueParts parts;
    private final List<Walk> walks = new ArrayList<>(0);
    private boolean closed;

    Browser(QueueContext context, QueueParts parts) {
        this.context = context;
        this.parts = parts;
    }

    void browse(Browse request, Consumer<BrowsePage> onPage) {
        Place start = request.cursor().isEmpty()
                ? Place.startOf(parts.backlog.highestLaneId())
                : Place.ofCursor(request.cursor(), context.identity.id());
        Walk walk = new Walk(request, onPage);
        walks.add(walk);
        walk.goOn(start);
    }

    /** Ends the pages that are being filled with what they have. */
    void close() {
        closed = true;
        List.copyOf(walks).forEach(walk -> walk.finish(null));
    }

    /** The query for the stretch that begins at a place, or null if its section is empty. */
    private @Nullable Function<StoreReader, Stretch> queryFrom(Place place) {
        if (place.section() == Place.POSTPONED) {
            return parts.postponed.count() == 0 ? null : parts.postponed.view(place);
        }
        Lane lane = parts.backlog.existingLane(place.section() == Place.LEAVING ? Outbox.LANE : place.section());
        return lane == null || lane.readyCount() + lane.heldCount() == 0 ? null : new LaneView(lane, place)::read;
    }

    /** The making of one page. */
    private final class Walk {
        private final Browse request;
        private final Consumer<BrowsePage> onPage;
        private final List<Item> items = new ArrayList<>();
        private long toSkip;
        private long bytes;

        Walk(Browse request, Consumer<BrowsePage> onPage) {
            this.request = request;
            this.onPage = onPage;
            this.toSkip = request.skip();
        }

        void goOn(Place from) {
            for (Place place = from; !closed && !place.isPastTheEnd(); place = place.nextSection()) {
                Function<StoreReader, Stretch> query = queryFrom(place);
                if (query != null) {
                    context.storage.peek(query, this::take);
                    return;
                }
            }
            finish(null);
        }

        private void take(Stretch stretch) {
            List<Sighting> sightings = stretch.sightings();
            int skipped = (int) Math.min(toSkip, sightings.size());
            toSkip -= skipped;
            for (Sighting next : sightings.subList(skipped, sightings.size())) {
                if (items.size() == request.maxMessages() || bytes >= FULL_PAGE_BYTES) {
                    finish(next.place().toCursor(context.identity.id()));
                    return;
                }
                Message shown = next.message().withBodyCutTo(request.maxBodyBytes());
                items.add(new Item(
                        shown, next.message().bodySize(), next.state(), next.redelivered(), next.deliveryCount()));
                bytes += shown.memoryBytes();
            }
            goOn(stretch.end());
        }

        void finish(@Nullable String nextCursor) {
            walks.remove(this);
            onPage.accept(new BrowsePage(items, nextCursor));
        }
    }
}
