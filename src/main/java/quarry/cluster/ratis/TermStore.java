package quarry.cluster.ratis;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import quarry.meter.SteadyClock;
import quarry.store.Batch;
import quarry.store.Store;
import quarry.store.StoreException;
import quarry.store.StoreReader;

/**
 * The store that the broker gets for a group that this node leads, for as long as one {@link Session} lasts. A thread of
 * its own encodes and submits, because Ratis may make it wait. The mailbox needs no bound: every caller waits for its
 * callback before it writes much more.
 */
final class TermStore implements Store {
    private record Request(Batch batch, Runnable onWritten) {}

    private final Session session;
    private final GroupData data;
    private final Store local;
    private final long startMillis = SteadyClock.millis();
    private final BlockingQueue<Request> mailbox = new LinkedBlockingQueue<>();
    private final Thread submitter;

    TermStore(Session session, GroupData data, Store local) {
        this.session = session;
        this.data = data;
        this.local = local;
        submitter = Threads.start("group-" + data.group + "-submitter", this::submitAll);
    }

    @Override
    public void write(Batch batch, Runnable onWritten) {
        if (!session.isOver()) {
            mailbox.add(new Request(batch, onWritten));
        }
    }

    private void submitAll() {
        try {
            while (!session.isOver()) {
                submit(gather());
            }
        } catch (IOException | InterruptedException | RuntimeException | OutOfMemoryError e) {
            fail(new StoreException("cannot replicate group " + data.group + ": " + e, e));
            session.end();
        }
    }

    private List<Request> gather() throws InterruptedException {
        List<Request> requests = new ArrayList<>();
        long bytes = 0;
        for (Request next = mailbox.take();
                next != null;
                next = bytes < Session.MAX_PART_BYTES ? mailbox.poll() : null) {
            requests.add(next);
            bytes += next.batch.valueBytes();
        }
        return requests;
    }

    private void submit(List<Request> requests) throws IOException {
        List<Batch> batches = requests.stream().map(Request::batch).toList();
        byte[] payload = BatchCodec.encode(batches);
        if (payload.length > 0) {
            session.append(Entry.Kind.BATCH, payload, new Session.Pending(batches, () -> callBack(requests)));
        } else if (session.awaitApplied()) {
            data.writeUnmarked(batches);
            callBack(requests);
        }
    }

    private synchronized void callBack(List<Request> requests) {
        if (!session.isOver()) {
            requests.forEach(request -> request.onWritten.run());
        }
    }

    @Override
    public void read(Consumer<StoreReader> query) {
        local.read(reader -> {
            try {
                if (!session.isOver()) {
                    query.accept(reader);
                }
            } catch (RuntimeException e) {
                // The next leader's changes may have reached the store under this query, which is no damage.
                if (!session.isOver()) {
                    throw e;
                }
            }
        });
    }

    @Override
    public long lastCrashMillis() {
        return startMillis;
    }

    @Override
    public void fail(StoreException cause) {
        if (!session.isOver()) {
            local.fail(cause);
        }
    }

    /** Call it after the session has ended. When it returns, nothing more is written or called back. */
    void close() throws InterruptedException {
        mailbox.add(new Request(new Batch(), () -> {}));
        submitter.join();
        callBack(List.of());
    }
}
