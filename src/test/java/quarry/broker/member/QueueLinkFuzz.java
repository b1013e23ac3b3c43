package quarry.broker.member;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.EventLoop;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import quarry.broker.Arrangement;
import quarry.broker.Broker;
import quarry.broker.Deliveries;
import quarry.broker.EmbeddedBroker;
import quarry.broker.Node;
import quarry.broker.Question;
import quarry.broker.QueueHandle;
import quarry.broker.Recipient;
import quarry.broker.Sender;
import quarry.broker.Tenure;
import quarry.broker.loop.Loop;
import quarry.broker.member.LinkFrames.Command;
import quarry.broker.member.LinkFrames.Reply;
import quarry.cluster.ClusterException;
import quarry.cluster.Link;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.message.BrokerException;
import quarry.message.ByteWriter;
import quarry.message.Message;
import quarry.message.Messages;
import quarry.queue.Publication;
import quarry.queue.Subscriber;
import quarry.topology.Placement;

/** Gives an input to both ends of a link to a tenure, whose one queue is deleted. */
public final class QueueLinkFuzz implements FuzzTarget {
    private static final Refusals REFUSALS =
            Refusals.of(BrokerException.class, ClusterException.class, UncheckedIOException.class);
    private static final long QUEUE_ID = 0;
    private static final List<Message> MESSAGES = List.of(Messages.withKey("k"), Messages.withKey("l"));
    private static final QueueHandle.Subscribing CONSUMER = new QueueHandle.Subscribing(
            5, new Subscriber.Options(Subscriber.Acknowledgement.MANUAL, 1, 0, Subscriber.Access.SHARED), 100, false);

    private Node node;
    private Tenure tenure;

    /** The broker runs in the fuzzer's process alone, so these are put together by hand. */
    @Override
    public List<byte[]> seeds() {
        return List.of(
                        withMessages(command(Command.PUBLISH)
                                .writeLong(9)
                                .writeOctet(0)
                                .writeBit(true)),
                        command(Command.PUBLISH).writeLong(9).writeShort(0).writeInt(Integer.MAX_VALUE),
                        command(Command.SUBSCRIBE).writeLongString(Codec.encode(CONSUMER)),
                        command(Command.UNSUBSCRIBE).writeLongString(Codec.encode(5L)),
                        command(Command.SIGNAL).writeOctet(1).writeLong(2),
                        command(Command.SETTLE)
                                .writeLong(5)
                                .writeOctet(0)
                                .writeInt(1)
                                .writeLong(7),
                        command(Command.ASK).writeLongString(Codec.encode(CodecTest.QUESTIONS.get(4))),
                        command(Command.ASK).writeLongString(Codec.encode(CodecTest.QUESTIONS.get(5))),
                        frame(Reply.SAFE, 1)
                                .writeInt(1)
                                .writeInt(1)
                                .writeBytes(frame(Reply.CREDITED, 1).finish()),
                        frame(Reply.SAFE, 1).writeInt(1).writeInt(2),
                        frame(Reply.CREDITED, 9),
                        frame(Reply.ANSWERED, 3).writeLongString(Codec.encode(7L)),
                        frame(Reply.REFUSED, 2).writeText("NOT_FOUND").writeLongString("gone".getBytes(UTF_8)),
                        withMessages(frame(Reply.DELIVERIES, 5).writeLong(1)).writeBytes(new byte[18]),
                        frame(Reply.SLOTS_WANTED, 5).writeInt(1),
                        frame(Reply.QUEUE_DELETED, 5))
                .stream()
                .map(ByteWriter::finish)
                .toList();
    }

    private static ByteWriter command(Command command) {
        return frame(command, QUEUE_ID).writeLong(1);
    }

    @SuppressWarnings("EnumOrdinal")
    private static ByteWriter frame(Enum<?> kind, long number) {
        return new ByteWriter().writeOctet(kind.ordinal()).writeLong(number);
    }

    private static ByteWriter withMessages(ByteWriter frame) {
        frame.writeInt(MESSAGES.size());
        MESSAGES.forEach(message -> message.writeTo(frame));
        return frame;
    }

    @Override
    public void start() throws IOException {
        var unused = new EmbeddedBroker(
                Files.createTempDirectory("data"),
                (vertx, store, settings) -> Broker.start(vertx, store, settings, this::arrange));
        tenure = new Tenure(node, node.store, Tenure.Scope.of(Placement.UNREPLICATED));
    }

    private Arrangement arrange(Node started) {
        node = started;
        return EmbeddedBroker.alone(started);
    }

    @Override
    public void accept(byte[] input) throws Exception {
        Loop loop = node.definitions.loop;
        QueueGuest guest = on(loop, () -> {
            QueueGuest admitted = new QueueGuest(node, new Unheard(), tenure);
            admitted.startAfter(Future.succeededFuture());
            return admitted;
        });
        on(loop, () -> {
            REFUSALS.run(() -> guest.received(input));
            guest.leave();
            QueueLink link = linkThatHasAsked(loop);
            return REFUSALS.run(() -> link.received(input));
        });
    }

    private static <T> T on(Loop loop, Callable<T> work) throws Exception {
        FutureTask<T> task = new FutureTask<>(work);
        loop.execute(task);
        return task.get();
    }

    /** Its requests are a publication, a subscription and a question. */
    private static QueueLink linkThatHasAsked(Loop loop) {
        Unheard unheard = new Unheard();
        QueueLink link = new QueueLink(loop, unheard, new QueueService.Hello(1, 1, 0), closed -> {});
        Publication publication = new Publication(Publication.Origin.CLIENT);
        MESSAGES.forEach(publication::add);
        QueueHandle queue = link.handleOf(QUEUE_ID);
        queue.publish(loop, publication, new Sender() {
            @Override
            public long id() {
                return 1;
            }

            @Override
            public void safe() {
                assertThat(List.of(0, 1).containsAll(publication.refused())).isTrue();
            }

            @Override
            public void credited() {}
        });
        queue.subscribe(loop, CONSUMER, unheard);
        queue.ask(loop, new Question.Purge());
        return link;
    }

    private static final class Unheard implements Link, Recipient {
        @Override
        public String peer() {
            return "b";
        }

        @Override
        public EventLoop loop() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void listen(Listener listener) {}

        @Override
        public void send(byte[] bytes, int offset, int length) {}

        @Override
        public void close() {}

        @Override
        public void receive(Deliveries deliveries) {
            for (int i = 0; i < deliveries.size; i++) {
                assertThat(deliveries.messages[i].bodySize()).isNotNegative();
            }
        }

        @Override
        public void slotsWanted(int wanted) {}

        @Override
        public void slotsUnused(int unused) {}

        @Override
        public void queueDeleted() {}
    }
}
