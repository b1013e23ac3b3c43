package quarry.perf.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.perf.client.EventLoop;
import quarry.perf.client.RunFailure;
import quarry.perf.client.StompClient;
import quarry.stomp.wire.Command;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.FrameWriter;
import quarry.stomp.wire.Header;

/** STOMP 1.2. A confirm is a receipt, and acknowledgements are cumulative. */
record StompDialect(Scenario scenario, EventLoop loop, Topology topology, Bodies bodies) implements Dialect {
    private static final int DEFAULT_PORT = 61613;

    @Override
    public Producer producer(List<Lane> lanes) {
        StompClient client = connect();
        Sender sender = new Sender(client, scenario, bodies);
        Receipts receipts = Receipts.numbered(scenario.confirmWindow, client::onReceipt);
        return new Producer(
                client, receipts, lanes, lane -> sender.to(lane, destinationOf(topology.envelope(lane))), 0);
    }

    private static String destinationOf(Envelope envelope) {
        return envelope.exchange().isEmpty()
                ? "/amq/queue/" + envelope.routingKey()
                : "/exchange/" + envelope.exchange() + "/" + envelope.routingKey();
    }

    @Override
    public Subscriber subscriber(int queue, DeliveryCheck.Reader check) {
        StompClient client = connect();
        Listener listener = new Listener(client, topology.queue(queue).name(), check, scenario.ackEvery);
        client.onMessage(listener::receive);
        return listener;
    }

    private StompClient connect() {
        return StompClient.connect(loop, scenario.port == 0 ? DEFAULT_PORT : scenario.port);
    }

    private static final class Sender {
        private final StompClient client;
        private final Scenario scenario;
        private final Bodies bodies;
        private long lastReceipt;

        Sender(StompClient client, Scenario scenario, Bodies bodies) {
            this.client = client;
            this.scenario = scenario;
            this.bodies = bodies;
        }

        Template to(Lane lane, String destination) {
            byte[] header = destination.getBytes(UTF_8);
            return (out, sequence, plannedNanos) -> send(out, header, Bodies.id(lane.id, sequence), plannedNanos);
        }

        private void send(ByteWriter out, byte[] destination, long id, long plannedNanos) {
            FrameWriter frame = client.start(Command.SEND).header(Header.DESTINATION, destination);
            if (scenario.persistent) {
                frame.header(Header.PERSISTENT, "true");
            }
            if (scenario.confirmWindow > 0) {
                frame.header(Header.RECEIPT, ++lastReceipt);
            }
            frame.startBody(bodies.size());
            int body = out.reserve(bodies.size());
            bodies.writeWhole(out.array(), body, id, plannedNanos);
            frame.end();
        }
    }

    private static final class Listener implements Subscriber {
        private final StompClient client;
        private final String queue;
        private final DeliveryCheck.Reader check;
        private final int ackEvery;
        private final ByteWriter lastAckId = new ByteWriter();
        private int unacknowledged;

        Listener(StompClient client, String queue, DeliveryCheck.Reader check, int ackEvery) {
            this.client = client;
            this.queue = queue;
            this.check = check;
            this.ackEvery = ackEvery;
        }

        @Override
        public void subscribe(int prefetch) {
            client.request(Command.SUBSCRIBE)
                    .header(Header.ID, "perf")
                    .header(Header.DESTINATION, "/amq/queue/" + queue)
                    .header(Header.ACK, ackEvery == 0 ? "auto" : "client")
                    .header(Header.PREFETCH_COUNT, prefetch)
                    .endWithoutBody();
        }

        @Override
        public void awaitSubscription() {
            client.awaitAnswers();
        }

        void receive(Frame frame) {
            ByteReader body = frame.body();
            check.begin(body.remaining());
            check.read(body);
            if (ackEvery == 0) {
                return;
            }
            if (!frame.has(Header.ACK)) {
                throw new RunFailure("damaged delivery: a message has no ack header");
            }
            ByteReader id = frame.value(Header.ACK);
            lastAckId.clear();
            lastAckId.writeBytes(id.array(), id.position(), id.remaining());
            if (++unacknowledged == ackEvery) {
                acknowledge();
            }
        }

        @Override
        public void acknowledge() {
            if (unacknowledged > 0) {
                ByteReader id = new ByteReader(lastAckId.array(), 0, lastAckId.size());
                client.start(Command.ACK).name(Header.ID).text(id).endLine().endWithoutBody();
                unacknowledged = 0;
            }
        }
    }
}
