package quarry.broker.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import quarry.broker.Definitions;
import quarry.broker.Deliveries;
import quarry.broker.Node;
import quarry.broker.Question;
import quarry.broker.QueueHandle;
import quarry.broker.Recipient;
import quarry.broker.Sender;
import quarry.broker.Tenure;
import quarry.broker.loop.Loop;
import quarry.broker.member.LinkFrames.Command;
import quarry.broker.member.LinkFrames.Reply;
import quarry.cluster.Link;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.ReplyCode;
import quarry.queue.Outcome;
import quarry.queue.Publication;
import quarry.queue.Settlement;
import quarry.queue.Subscriber;

/**
 * Acts on a tenure's queues for one {@link QueueLink}. It knows what the other node holds, and gives that back when the
 * link breaks. Deliveries leave under an epoch of the link's own, so that they cannot be settled over a later link.
 */
final class QueueGuest {
    private static final Command[] COMMANDS = Command.values();
    private static final Outcome[] OUTCOMES = Outcome.values();
    private static final long STALE_EPOCH = -1;

    /** This node may be a moment behind the other with a declaration. */
    private static final long UNKNOWN_QUEUE_MILLIS = 2;

    private record Holder(long queueId, long consumerId) {}

    private final Definitions definitions;
    private final Loop loop;
    private final Link link;
    private final Tenure tenure;
    private final LinkFrames frames;
    private final long epoch = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    private final Deque<LinkFrames.Reader> unread = new ArrayDeque<>();
    private final Set<Holder> consumers = new HashSet<>();
    private final Map<Holder, LongSet> held = new HashMap<>();
    private final Promise<Void> left = Promise.promise();
    private boolean waiting = true;
    private boolean leaving;

    /** For the link's loop, like all else here. */
    QueueGuest(Node node, Link link, Tenure tenure) {
        this.definitions = node.definitions;
        this.loop = node.loops.current();
        this.link = link;
        this.tenure = tenure;
        this.frames = new LinkFrames(loop, link);
    }

    void startAfter(Future<Void> condition) {
        waiting = true;
        loop.resume(condition).onComplete(met -> {
            waiting = false;
            try {
                readOn();
            } catch (RuntimeException failure) {
                // As the link does when a read fails, or the next one would go on in the middle of a frame.
                link.close();
                throw failure;
            }
        });
    }

    void received(byte[] message) {
        unread.add(new LinkFrames.Reader(message));
        readOn();
    }

    private void readOn() {
        while (!waiting && !leaving && !unread.isEmpty()) {
            LinkFrames.Reader reader = unread.element();
            if (reader.fields.remaining() == 0) {
                unread.remove();
            } else if (definitions.hasHeardOf(reader.peekNumber())) {
                carryOut(reader.read(COMMANDS), reader.fields.readLong(), reader);
            } else {
                startAfter(loop.after(UNKNOWN_QUEUE_MILLIS));
            }
        }
    }

    private void carryOut(Command command, long queueId, LinkFrames.Reader reader) {
        QueueHandle queue = tenure.handleOf(queueId);
        ByteReader fields = reader.fields;
        long number = fields.readLong();
        switch (command) {
            case PUBLISH -> publish(queue, number, reader);
            case SUBSCRIBE ->
                answer(
                        number,
                        subscribe(queueId, Codec.decode(fields.readLongString(), QueueHandle.Subscribing.class)));
            case UNSUBSCRIBE -> {
                Holder consumer = new Holder(queueId, Codec.decode(fields.readLongString(), Long.class));
                consumers.remove(consumer);
                held.computeIfPresent(consumer, (same, holding) -> holding.isEmpty() ? null : holding);
                answer(number, queue.unsubscribe(loop, consumer.consumerId, QueueHandle.Parting.CANCELLED));
            }
            case SIGNAL -> queue.signal(loop, number, reader.read(QueueHandle.Signal.values()), fields.readLong());
            case SETTLE -> settle(queueId, number, reader);
            case ASK -> answer(number, ask(queueId, Codec.decode(fields.readLongString(), Question.class)));
        }
    }

    private void publish(QueueHandle queue, long request, LinkFrames.Reader reader) {
        long senderId = reader.fields.readLong();
        Publication publication = new Publication(reader.read(Publication.Origin.values()));
        if (reader.fields.readOctet() != 0) {
            publication.markRepeated();
        }
        reader.readMessages().forEach(publication::add);
        queue.publish(loop, publication, new Sender() {
            @Override
            public long id() {
                return senderId;
            }

            @Override
            public void safe() {
                IntList refused = publication.refused();
                refused.forEach(frames.start(Reply.SAFE, request).writeInt(refused.size())::writeInt);
            }

            @Override
            public void credited() {
                frames.start(Reply.CREDITED, request);
            }
        });
    }

    private Future<Void> subscribe(long queueId, QueueHandle.Subscribing subscribing) {
        Holder consumer = new Holder(queueId, subscribing.id());
        consumers.add(consumer);
        return tenure.handleOf(queueId)
                .subscribe(
                        loop,
                        subscribing,
                        new Proxy(consumer, subscribing.options().acknowledgement()))
                .onFailure(refusal -> consumers.remove(consumer));
    }

    private void settle(long queueId, long settledEpoch, LinkFrames.Reader reader) {
        Holder holder = new Holder(queueId, reader.fields.readLong());
        Outcome outcome = reader.read(OUTCOMES);
        LongList positions = new LongArrayList();
        for (int count = reader.fields.readInt(); count > 0; count--) {
            positions.add(reader.fields.readLong());
        }
        LongSet holding = held.get(holder);
        if (settledEpoch == epoch && holding != null) {
            positions.forEach((long position) -> holding.remove(position));
            if (holding.isEmpty() && !consumers.contains(holder)) {
                held.remove(holder);
            }
            tenure.handleOf(queueId).settle(loop, new Settlement(tenure.epoch, holder.consumerId, outcome, positions));
        }
    }

    /** Two questions name epochs. */
    private Future<?> ask(long queueId, Question<?> question) {
        QueueHandle queue = tenure.handleOf(queueId);
        if (question instanceof Question.Prepare prepare) {
            return queue.ask(
                    loop,
                    new Question.Prepare(prepare.part().withEpochs(its -> its == epoch ? tenure.epoch : STALE_EPOCH)));
        }
        if (question instanceof Question.Get get && get.acknowledgement() == Subscriber.Acknowledgement.MANUAL) {
            return queue.ask(loop, get).map(found -> {
                Holder holder = new Holder(queueId, Settlement.NO_SUBSCRIBER);
                found.forEach(fetched -> holdings(holder).add(fetched.position()));
                giveBackIfLeft();
                return found.stream().map(fetched -> fetched.withEpoch(epoch)).toList();
            });
        }
        return queue.ask(loop, question);
    }

    private LongSet holdings(Holder holder) {
        return held.computeIfAbsent(holder, unused -> new LongOpenHashSet());
    }

    private void answer(long request, Future<?> result) {
        result.onSuccess(value -> frames.start(Reply.ANSWERED, request).writeLongString(Codec.encode(value)))
                .onFailure(failure -> {
                    BrokerException refusal = failure instanceof BrokerException known
                            ? known
                            : new BrokerException(ReplyCode.INTERNAL_ERROR, failure.toString());
                    frames.start(Reply.REFUSED, request)
                            .writeText(refusal.code().name())
                            .writeLongString(refusal.reason().getBytes(UTF_8));
                });
    }

    // The end

    Future<Void> left() {
        return left.future();
    }

    /** For any thread. */
    Future<Void> dismiss() {
        loop.execute(link::close);
        return left();
    }

    /** The consumers go first, or their queues would hand the requeued messages straight back to them. */
    void leave() {
        leaving = true;
        Future.all(consumers.stream()
                        .map(one -> tenure.handleOf(one.queueId)
                                .unsubscribe(loop, one.consumerId, QueueHandle.Parting.CUT_OFF))
                        .toList())
                .onComplete(gone -> {
                    left.tryComplete();
                    giveBackIfLeft();
                });
        if (tenure.isFrozen()) {
            left.tryComplete();
        }
    }

    private void giveBackIfLeft() {
        if (left.future().isComplete()) {
            held.forEach((holder, positions) -> tenure.handleOf(holder.queueId)
                    .settle(
                            loop,
                            new Settlement(
                                    tenure.epoch,
                                    Settlement.NO_SUBSCRIBER,
                                    Outcome.FAILED,
                                    new LongArrayList(positions))));
            held.clear();
        }
    }

    private final class Proxy implements Recipient {
        private final Holder consumer;
        private final Subscriber.Acknowledgement acknowledgement;

        Proxy(Holder consumer, Subscriber.Acknowledgement acknowledgement) {
            this.consumer = consumer;
            this.acknowledgement = acknowledgement;
        }

        @Override
        public void receive(Deliveries deliveries) {
            ByteWriter fields =
                    frames.start(Reply.DELIVERIES, consumer.consumerId).writeLong(epoch);
            frames.writeMessages(Arrays.asList(deliveries.messages).subList(0, deliveries.size));
            LongSet holding = acknowledgement == Subscriber.Acknowledgement.MANUAL ? holdings(consumer) : null;
            for (int i = 0; i < deliveries.size; i++) {
                fields.writeLong(deliveries.positions[i]).writeBit(deliveries.redelivered[i]);
                if (holding != null) {
                    holding.add(deliveries.positions[i]);
                }
            }
        }

        @Override
        public void slotsWanted(int wanted) {
            frames.start(Reply.SLOTS_WANTED, consumer.consumerId).writeInt(wanted);
        }

        @Override
        public void slotsUnused(int unused) {
            frames.start(Reply.SLOTS_UNUSED, consumer.consumerId).writeInt(unused);
        }

        @Override
        public void queueDeleted() {
            consumers.remove(consumer);
            held.remove(consumer);
            frames.start(Reply.QUEUE_DELETED, consumer.consumerId);
        }
    }
}
