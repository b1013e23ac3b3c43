package quarry.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import quarry.fuzz.FuzzTarget;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.Messages;

/** Browses a paged-out queue from an input, taken as a cursor and as a cursor's bytes. */
public final class CursorFuzz implements FuzzTarget {
    private static final long QUEUE_ID = 7;

    private Rig rig;

    @Override
    public List<byte[]> seeds() {
        return Stream.of(new Place(1, 1, 5), new Place(Place.POSTPONED, 1, 1), Place.startOf(Place.LEAVING))
                .map(place -> Base64.getUrlDecoder().decode(place.toCursor(QUEUE_ID)))
                .toList();
    }

    @Override
    public void start() {
        FieldTable arguments = Messages.table("x-max-priority", 2);
        FieldTable none = FieldTable.EMPTY;
        rig = new Rig(new Random(1), QueueSettings.resolve(QueueType.CLASSIC, arguments, none, none), true);
        rig.keptBytes = 0;
        Publication publication = new Publication(Publication.Origin.CLIENT);
        for (int id = 0; id < 300; id++) {
            publication.add(Messages.of(id % 2 == 0, id % 3, new byte[4], rig.nowMillis));
        }
        rig.run(() -> rig.core.publish(publication));
        rig.rest();
        assertThat(browse(new Place(1, 0, 0).toCursor(QUEUE_ID))).isTrue();
    }

    @Override
    public void accept(byte[] input) {
        browse(new String(input, UTF_8));
        browse(Base64.getUrlEncoder().encodeToString(input));
    }

    private boolean browse(String cursor) {
        var pages = new ArrayList<BrowsePage>();
        try {
            rig.run(() -> rig.core.browse(new Browse(cursor, 0, 3, 1), pages::add));
        } catch (BrokerException refused) {
            return false;
        }
        rig.rest();
        assertThat(pages).hasSize(1);
        return true;
    }
}
