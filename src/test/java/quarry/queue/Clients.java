package quarry.queue;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.queue.Subscriber.Acknowledgement;

/** A queue's consumers. They keep what they are given, and check that it is no more than they asked for. */
final class Clients {
    record Delivery(
            long subscriberId, long position, Message message, boolean redelivered, Acknowledgement acknowledgement) {
        int id() {
            return Sent.idOf(message);
        }

        long count() {
            FieldValue header = message.headers().get("x-delivery-count");
            return header == null ? 0 : header.asLong();
        }
    }

    final List<Client> subscribed = new ArrayList<>();
    final List<Delivery> held = new ArrayList<>();
    private final Rig rig;
    private final Consumer<Delivery> onDelivery;
    private long lastId;
    private int openFetches;

    Clients(Rig rig, Consumer<Delivery> onDelivery) {
        this.rig = rig;
        this.onDelivery = onDelivery;
    }

    void subscribe(Acknowledgement acknowledgement, int prefetch, int priority) {
        Client client = new Client(
                ++lastId, new Subscriber.Options(acknowledgement, prefetch, priority, Subscriber.Access.SHARED));
        subscribed.add(client);
        rig.core.subscribe(new Subscriber(client.id, client.options, client));
    }

    void cancel(Client client) {
        subscribed.remove(client);
        rig.core.unsubscribe(client.id);
    }

    void returnCredit() {
        for (Client client : subscribed) {
            rig.core.addCredit(client.id, client.bytesUnderWay);
            client.bytesUnderWay = 0;
        }
    }

    void fetch(Acknowledgement acknowledgement, Runnable onEmpty) {
        fetch(acknowledgement, false, onEmpty);
    }

    /** {@code onEmpty} runs if it finds nothing for another reason than a pause. */
    void fetch(Acknowledgement acknowledgement, boolean overridesPause, Runnable onEmpty) {
        openFetches++;
        rig.core.fetch(new Fetch() {
            @Override
            public Acknowledgement acknowledgement() {
                return acknowledgement;
            }

            @Override
            public boolean overridesPause() {
                return overridesPause;
            }

            @Override
            public void deliver(long position, Message message, boolean redelivered, long remaining) {
                assertTrue(overridesPause || !rig.paused, "a paused queue served a fetch");
                openFetches--;
                receive(new Delivery(Settlement.NO_SUBSCRIBER, position, message, redelivered, acknowledgement));
            }

            @Override
            public void empty() {
                openFetches--;
                if (overridesPause || !rig.paused) {
                    onEmpty.run();
                }
            }
        });
    }

    private void receive(Delivery delivery) {
        if (delivery.acknowledgement == Acknowledgement.MANUAL) {
            held.add(delivery);
        }
        onDelivery.accept(delivery);
    }

    /** Gives up some deliveries to one subscriber. */
    Settlement giveUp(List<Delivery> deliveries, Outcome outcome) {
        LongArrayList positions = LongArrayList.toList(deliveries.stream().mapToLong(Delivery::position));
        Settlement settlement = new Settlement(rig.core.epoch(), deliveries.get(0).subscriberId, outcome, positions);
        held.removeIf(delivery -> positions.contains(delivery.position));
        return settlement;
    }

    void disconnect() {
        subscribed.clear();
        held.clear();
        openFetches = 0;
    }

    void checkNobodyWaitsInVain() {
        assertTrue(openFetches == 0, "a fetch is not answered");
        boolean waitsForRate = rig.core.settings().deliveriesPerSecond() != QueueSettings.UNLIMITED
                && rig.core.wakeAtMillis() <= rig.nowMillis + 1000;
        if (rig.core.status().ready() > 0 && !waitsForRate) {
            assertFalse(subscribed.stream().anyMatch(Client::mayReceive), "a consumer waits while messages are ready");
        }
    }

    final class Client implements Subscriber.Sink {
        private final long id;
        private final Subscriber.Options options;
        private long bytesUnderWay;

        Client(long id, Subscriber.Options options) {
            this.id = id;
            this.options = options;
        }

        private boolean mayReceive() {
            return !rig.paused
                    && (!rig.core.settings().singleActiveConsumer() || subscribed.get(0) == this)
                    && bytesUnderWay < Subscriber.WINDOW_BYTES
                    && (options.prefetch() == 0
                            || held.stream()
                                            .filter(one -> one.subscriberId == id)
                                            .count()
                                    < options.prefetch());
        }

        @Override
        public void deliver(long position, Message message, boolean redelivered) {
            assertTrue(subscribed.contains(this) && mayReceive(), "a delivery to a consumer that may not have it");
            for (Client other : subscribed) {
                if (other.options.priority() > options.priority()) {
                    assertFalse(other.mayReceive(), "a consumer with a higher priority has room");
                }
            }
            bytesUnderWay += message.memoryBytes();
            receive(new Delivery(id, position, message, redelivered, options.acknowledgement()));
        }

        @Override
        public void requestSlots(int wanted) {
            throw new AssertionError("no limit is shared");
        }

        @Override
        public void returnSlots(int unused) {
            throw new AssertionError("no limit is shared");
        }
    }
}
