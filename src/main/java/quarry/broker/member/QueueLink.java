package quarry.broker.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JavaType;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.broker.Deliveries;
import quarry.broker.Question;
import quarry.broker.QueueHandle;
import quarry.broker.Recipient;
import quarry.broker.Sender;
import quarry.broker.loop.Loop;
import quarry.broker.member.LinkFrames.Command;
import quarry.broker.member.LinkFrames.Reply;
import quarry.cluster.ClusterException;
import quarry.cluster.Link;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.Message;
import quarry.message.ReplyCode;
import quarry.queue.Publication;
import quarry.queue.Settlement;

/** One loop's link to a tenure on another node, where a {@link QueueGuest} acts for it. Once it closes, nothing is answered. */
@SuppressWarnings("EnumOrdinal")
final class QueueLink implements Route.Binding, Link.Listener {
    private static final Reply[] REPLIES = Reply.values();

    private record Published(Publication publication, Sender sender) {}

    private record Asked<T extends @Nullable Object>(
            Promise<T> answer, @Nullable JavaType type) {
        void complete(byte[] encoded) {
            answer.complete(type == null ? null : Codec.decode(encoded, type));
        }
    }

    private final Link link;
    private final LinkFrames frames;
    private final Consumer<Route.Binding> onClosed;
    private final Long2ObjectMap<Published> published = new Long2ObjectOpenHashMap<>();
    private final Long2ObjectMap<Asked<?>> asked = new Long2ObjectOpenHashMap<>();
    private final Long2ObjectMap<Recipient> recipients = new Long2ObjectOpenHashMap<>();
    private long lastRequest;

    QueueLink(Loop loop, Link link, QueueService.Hello hello, Consumer<Route.Binding> onClosed) {
        this.link = link;
        this.frames = new LinkFrames(loop, link);
        this.onClosed = onClosed;
        byte[] greeting = Codec.encode(hello);
        link.send(greeting, 0, greeting.length);
        link.listen(this);
    }

    @Override
    public QueueHandle handleOf(long queueId) {
        return new Remote(queueId);
    }

    @Override
    public void close() {
        link.close();
    }

    @Override
    public void closed() {
        onClosed.accept(this);
    }

    @Override
    public void received(byte[] message) {
        LinkFrames.Reader reader = new LinkFrames.Reader(message);
        ByteReader fields = reader.fields;
        while (fields.remaining() > 0) {
            Reply reply = reader.read(REPLIES);
            long number = fields.readLong();
            switch (reply) {
                case SAFE -> {
                    Published one = awaited(published.get(number));
                    for (int refused = fields.readInt(); refused > 0; refused--) {
                        int index = fields.readInt();
                        if (index < 0 || index >= one.publication.size()) {
                            throw new ClusterException(
                                    "node " + link.peer() + " refuses a message that it was not sent");
                        }
                        one.publication.refuse(index);
                    }
                    one.sender.safe();
                }
                case CREDITED -> awaited(published.remove(number)).sender.credited();
                case ANSWERED -> awaited(asked.remove(number)).complete(fields.readLongString());
                case REFUSED ->
                    awaited(asked.remove(number))
                            .answer
                            .fail(new BrokerException(
                                    fields.readConstant(ReplyCode.class), new String(fields.readLongString(), UTF_8)));
                case DELIVERIES -> tell(number, Recipient::receive, readDeliveries(reader));
                case SLOTS_WANTED -> tell(number, Recipient::slotsWanted, fields.readInt());
                case SLOTS_UNUSED -> tell(number, Recipient::slotsUnused, fields.readInt());
                case QUEUE_DELETED ->
                    Optional.ofNullable(recipients.remove(number)).ifPresent(Recipient::queueDeleted);
            }
        }
    }

    private <T> T awaited(@Nullable T request) {
        if (request == null) {
            throw new ClusterException("node " + link.peer() + " answers a request that is not open");
        }
        return request;
    }

    /** The last words of a deleted queue can come after the answer to its consumer's cancellation. */
    private <T> void tell(long consumerId, BiConsumer<Recipient, T> notice, T content) {
        Recipient recipient = recipients.get(consumerId);
        if (recipient != null) {
            notice.accept(recipient, content);
        }
    }

    private static Deliveries readDeliveries(LinkFrames.Reader reader) {
        long epoch = reader.fields.readLong();
        List<Message> messages = reader.readMessages();
        Deliveries deliveries = new Deliveries(epoch, messages.size());
        for (int i = 0; i < messages.size(); i++) {
            deliveries.add(reader.fields.readLong(), messages.get(i), reader.fields.readOctet() != 0);
        }
        return deliveries;
    }

    private final class Remote implements QueueHandle {
        private final long queueId;

        Remote(long queueId) {
            this.queueId = queueId;
        }

        @Override
        public void publish(Loop from, Publication publication, Sender sender) {
            published.put(++lastRequest, new Published(publication, sender));
            frames.start(Command.PUBLISH, queueId)
                    .writeLong(lastRequest)
                    .writeLong(sender.id())
                    .writeOctet(publication.origin().ordinal())
                    .writeBit(publication.isRepeated());
            frames.writeMessages(publication.messages());
        }

        @Override
        public Future<Void> subscribe(Loop from, Subscribing subscribing, Recipient recipient) {
            recipients.put(subscribing.id(), recipient);
            return this.<Void>request(Command.SUBSCRIBE, subscribing, null)
                    .onFailure(refusal -> recipients.remove(subscribing.id()));
        }

        @Override
        public Future<Void> unsubscribe(Loop from, long consumerId, Parting parting) {
            return this.<Void>request(Command.UNSUBSCRIBE, consumerId, null)
                    .onComplete(done -> recipients.remove(consumerId));
        }

        @Override
        public void signal(Loop from, long consumerId, Signal signal, long amount) {
            frames.start(Command.SIGNAL, queueId)
                    .writeLong(consumerId)
                    .writeOctet(signal.ordinal())
                    .writeLong(amount);
        }

        @Override
        public void settle(Loop from, Settlement settlement) {
            LongList positions = settlement.positions();
            ByteWriter fields = frames.start(Command.SETTLE, queueId)
                    .writeLong(settlement.epoch())
                    .writeLong(settlement.subscriberId())
                    .writeOctet(settlement.outcome().ordinal())
                    .writeInt(positions.size());
            for (int i = 0; i < positions.size(); i++) {
                fields.writeLong(positions.getLong(i));
            }
        }

        @Override
        public <T> Future<T> ask(Loop from, Question<T> question) {
            return request(Command.ASK, question, Codec.answerTypeOf(question));
        }

        private <T extends @Nullable Object> Future<T> request(
                Command command, Object content, @Nullable JavaType answerType) {
            Promise<T> answer = Promise.promise();
            asked.put(++lastRequest, new Asked<>(answer, answerType));
            frames.start(command, queueId).writeLong(lastRequest).writeLongString(Codec.encode(content));
            return answer.future();
        }
    }
}
