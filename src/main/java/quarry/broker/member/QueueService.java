package quarry.broker.member;

import io.vertx.core.Future;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import quarry.broker.Node;
import quarry.broker.Tenure;
import quarry.cluster.Link;
import quarry.cluster.Links;

/** Takes the links that other nodes open to this node's tenures, and gives each a {@link QueueGuest}. */
final class QueueService {
    static final String NAME = "queues";

    /** A link's first message: the tenure that it wants, and which of its node's loops it is for. */
    record Hello(int group, long epoch, int loop) {}

    private record Seat(String node, Hello hello) {}

    private final Node node;
    private final Tenures tenures;
    private final Map<Seat, QueueGuest> guests = new ConcurrentHashMap<>();

    QueueService(Node node, Tenures tenures) {
        this.node = node;
        this.tenures = tenures;
    }

    void serveOn(Links links) {
        links.serve(
                NAME,
                link -> link.listen(new Link.Listener() {
                    private @Nullable QueueGuest guest;

                    @Override
                    public void received(byte[] message) {
                        if (guest == null) {
                            guest = admit(link, Codec.decode(message, Hello.class));
                        } else {
                            guest.received(message);
                        }
                    }

                    @Override
                    public void closed() {
                        if (guest != null) {
                            guest.leave();
                        }
                    }
                }));
    }

    private @Nullable QueueGuest admit(Link link, Hello hello) {
        Tenure tenure = tenures.find(hello.group);
        if (tenure == null || tenure.epoch != hello.epoch) {
            link.close();
            return null;
        }
        QueueGuest guest = new QueueGuest(node, link, tenure);
        // The other side may notice a broken link first. Its consumers must be gone here before they come again.
        Seat seat = new Seat(link.peer(), hello);
        QueueGuest earlier = guests.put(seat, guest);
        guest.left().onComplete(done -> guests.remove(seat, guest));
        guest.startAfter(earlier == null ? Future.succeededFuture() : earlier.dismiss());
        return guest;
    }
}
