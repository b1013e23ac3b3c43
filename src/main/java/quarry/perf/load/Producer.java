package quarry.perf.load;

import java.util.List;
import java.util.function.Function;
import quarry.message.ByteWriter;
import quarry.perf.client.Client;
import quarry.perf.load.Dialect.Template;

/** Publishes its share of a plan on one connection, taking its lanes in turn. */
final class Producer {
    /** A turn's publishes stop after this much, so that deliveries are read in between. */
    private static final int BATCH_BYTES = 128 * 1024;

    final Client connection;

    private final Receipts receipts;
    private final Lane[] lanes;
    private final Template[] templates;
    private final int resendEvery;
    private Plan plan = Plan.ofCount(0, 0);
    private long nextInPlan;
    private int planStride = 1;
    private int nextTemplate;
    private long published;

    Producer(
            Client connection,
            Receipts receipts,
            List<Lane> lanes,
            Function<Lane, Template> templateOf,
            int resendEvery) {
        this.connection = connection;
        this.receipts = receipts;
        this.lanes = lanes.toArray(Lane[]::new);
        templates = lanes.stream().map(templateOf).toArray(Template[]::new);
        this.resendEvery = resendEvery;
    }

    /** Takes on every {@code stride}th message of a plan, from {@code first} on. */
    void follow(Plan plan, int first, int stride) {
        this.plan = plan;
        nextInPlan = first;
        planStride = stride;
    }

    /** Writes what is due, but at most {@code allowance} messages. Returns whether it stopped at a full batch. */
    boolean publish(long nowNanos, long allowance) {
        if (!connection.acceptsMessages()) {
            return false;
        }
        ByteWriter out = connection.out();
        long room = Math.min(allowance, receipts.room());
        int written = 0;
        while (written < room && out.size() < BATCH_BYTES && plan.includes(nextInPlan, nowNanos)) {
            long dueNanos = plan.dueNanos(nextInPlan, nowNanos);
            if (dueNanos - nowNanos > 0) {
                break;
            }
            written += writeNext(out, dueNanos);
        }
        receipts.published(written);
        if (!plan.includes(nextInPlan, nowNanos)) {
            receipts.flush();
        }
        return out.size() >= BATCH_BYTES;
    }

    /** Returns how many publishes that took. */
    private int writeNext(ByteWriter out, long dueNanos) {
        Template template = templates[nextTemplate];
        long sequence = lanes[nextTemplate].published++;
        nextTemplate = nextTemplate + 1 == templates.length ? 0 : nextTemplate + 1;
        nextInPlan += planStride;
        published++;
        template.write(out, sequence, dueNanos);
        if (resendEvery == 0 || published % resendEvery != 0) {
            return 1;
        }
        template.write(out, sequence, dueNanos);
        return 2;
    }

    /** Distinct messages so far. */
    long published() {
        return published;
    }

    boolean isFinished(long nowNanos) {
        return !plan.includes(nextInPlan, nowNanos)
                && receipts.isSettled()
                && connection.out().size() == 0;
    }
}
