package quarry.perf.load;

import java.util.List;

/** Messages whose order the broker must keep: those of one producer, to the same queues, at one priority. */
final class Lane {
    final int id;
    final int producer;
    final List<Integer> queues;

    /** How many were published, which is also the next one's sequence number. */
    long published;

    Lane(int id, int producer, List<Integer> queues) {
        this.id = id;
        this.producer = producer;
        this.queues = queues;
    }

    String describe(long sequence) {
        return "message " + sequence + " of lane " + id + " (producer " + producer + ")";
    }
}
