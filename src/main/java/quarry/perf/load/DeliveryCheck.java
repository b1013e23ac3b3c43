package quarry.perf.load;

import java.util.List;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import quarry.message.ByteReader;
import quarry.perf.client.RunFailure;

/** Verifies that each message reaches each of its destinations once, whole and in order. */
final class DeliveryCheck {
    private final Bodies bodies;
    private final Lane[] lanes;
    private final Function<Lane, List<Integer>> destinations;
    private final LongConsumer plannedTimes;
    private final @Nullable SequenceSet[] arrivedByDestinationAndLane;
    private final long[] deliveredByProducer;
    private long delivered;

    /** {@code plannedTimes} is told when each timed message that arrives was due to be sent. */
    DeliveryCheck(
            Bodies bodies, List<Lane> lanes, Function<Lane, List<Integer>> destinations, LongConsumer plannedTimes) {
        this.bodies = bodies;
        this.lanes = lanes.toArray(Lane[]::new);
        this.destinations = destinations;
        this.plannedTimes = plannedTimes;
        int lastDestination = lanes.stream()
                .flatMap(lane -> destinations.apply(lane).stream())
                .reduce(0, Math::max);
        arrivedByDestinationAndLane = new SequenceSet[slot(lastDestination + 1, 0)];
        deliveredByProducer = new long[lanes.stream().map(lane -> lane.producer).reduce(0, Math::max) + 1];
        for (Lane lane : lanes) {
            destinations.apply(lane).forEach(to -> arrivedByDestinationAndLane[slot(to, lane.id)] = new SequenceSet());
        }
    }

    private int slot(int destination, int lane) {
        return destination * lanes.length + lane;
    }

    long delivered() {
        return delivered;
    }

    long deliveredFrom(int producer) {
        return deliveredByProducer[producer];
    }

    /** Fails if anything that was published has not arrived. {@code circumstance} says why no more is expected. */
    void requireComplete(String circumstance) {
        long missing = 0;
        String example = "";
        for (Lane lane : lanes) {
            for (int destination : destinations.apply(lane)) {
                SequenceSet arrived = arrivedByDestinationAndLane[slot(destination, lane.id)];
                if (arrived != null && arrived.size() < lane.published) {
                    missing += lane.published - arrived.size();
                    example = lane.describe(arrived.firstMissing());
                }
            }
        }
        if (missing > 0) {
            throw RunFailure.of("%s; missing deliveries: %,d, such as %s", circumstance, missing, example);
        }
    }

    /** The view of one consumer. Several may share a destination. */
    final class Reader {
        private final int destination;
        private final long[] lowestNextByLane = new long[lanes.length];
        private int remainingBytes;
        private int poolOffset;
        private long id;
        private long plannedNanos;

        Reader(int destination) {
            this.destination = destination;
        }

        void begin(long bodyBytes) {
            if (remainingBytes > 0) {
                throw RunFailure.of("damaged delivery: a body ends %,d bytes early", remainingBytes);
            }
            if (bodyBytes != bodies.size()) {
                throw RunFailure.of("damaged delivery: a body has %,d bytes instead of %,d", bodyBytes, bodies.size());
            }
            remainingBytes = bodies.size();
        }

        /** Checks the next part of the body, and returns whether it was the last. */
        boolean read(ByteReader part) {
            boolean first = remainingBytes == bodies.size();
            remainingBytes -= part.remaining();
            if (remainingBytes < 0) {
                throw new RunFailure("damaged delivery: a body is longer than its header says");
            }
            if (first) {
                readStamp(part);
            }
            int length = part.remaining();
            if (!bodies.matches(poolOffset, part.array(), part.position(), length)) {
                throw RunFailure.of("damaged delivery: the body of %s differs from what was sent", describe());
            }
            poolOffset += length;
            if (remainingBytes == 0) {
                record();
            }
            return remainingBytes == 0;
        }

        private void readStamp(ByteReader part) {
            id = Bodies.idOf(part.readLong());
            plannedNanos = bodies.isTimed() ? part.readLong() : 0;
            poolOffset = bodies.sliceOf(id, plannedNanos) + Bodies.stampBytes(bodies.isTimed());
            requireExpected();
        }

        /** Takes the place of {@link #read} for a message without a body. */
        void readEmpty(long messageId) {
            id = messageId;
            requireExpected();
            record();
        }

        private void requireExpected() {
            int lane = Bodies.laneOf(id);
            if (lane >= lanes.length || Bodies.sequenceOf(id) >= lanes[lane].published) {
                throw new RunFailure("damaged or foreign delivery: no such message was expected");
            }
        }

        private void record() {
            int lane = Bodies.laneOf(id);
            long sequence = Bodies.sequenceOf(id);
            SequenceSet arrived = arrivedByDestinationAndLane[slot(destination, lane)];
            if (arrived == null) {
                throw RunFailure.of("misrouted delivery: %s reached the wrong queue", describe());
            }
            if (!arrived.add(sequence)) {
                throw RunFailure.of("duplicate delivery: %s arrived twice", describe());
            }
            if (sequence < lowestNextByLane[lane]) {
                throw RunFailure.of(
                        "reordered delivery: %s arrived after message %d", describe(), lowestNextByLane[lane] - 1);
            }
            lowestNextByLane[lane] = sequence + 1;
            deliveredByProducer[lanes[lane].producer]++;
            delivered++;
            if (bodies.isTimed()) {
                plannedTimes.accept(plannedNanos);
            }
        }

        private String describe() {
            return lanes[Bodies.laneOf(id)].describe(Bodies.sequenceOf(id));
        }
    }
}
