package quarry.salvage;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import quarry.message.LogText;
import quarry.queue.Recount;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.StoreException;
import quarry.store.StoreReader;
import quarry.store.rocks.Restore;
import quarry.store.rocks.RocksStore;
import quarry.store.rocks.Wreck;
import quarry.topology.DeclaredQueue;
import quarry.topology.LooseEnds;

/** Copies every key that can be read into a new store, makes its records agree again, and tells what is missing. */
public final class Salvage implements Wreck.Listener {
    private static final int BATCH_BYTES = 4 * 1024 * 1024;

    private final CompletableFuture<Void> failure = new CompletableFuture<>();
    private final RocksStore store;
    private final Consumer<String> report;
    private Batch unwritten = new Batch();
    private long unwrittenKeyBytes;
    private boolean hasLosses;

    private Salvage(Path draft, Consumer<String> report) {
        this.store = RocksStore.open(draft, failure::completeExceptionally);
        this.report = line -> report.accept(LogText.of(line));
    }

    /** Returns whether everything was saved. Throws a {@code StoreException} if nothing was. */
    public static boolean run(Path damaged, Path newFolder, Consumer<String> report) {
        AtomicBoolean isWhole = new AtomicBoolean();
        Restore.into(newFolder, draft -> {
            Salvage salvage = new Salvage(draft, report);
            try (RocksStore store = salvage.store) {
                Wreck.read(damaged, draft.resolve("wreck"), salvage);
                salvage.write();
                salvage.await(done -> store.read(reader -> {
                    salvage.reconcile(reader);
                    done.run();
                }));
            }
            isWhole.set(!salvage.hasLosses);
        });
        return isWhole.get();
    }

    @Override
    public void found(Family family, byte[] key, byte[] value) {
        unwritten.put(family, key, value);
        unwrittenKeyBytes += key.length;
        if (unwritten.valueBytes() + unwrittenKeyBytes >= BATCH_BYTES) {
            write();
        }
    }

    @Override
    public void mended(String description) {
        report.accept(description);
    }

    @Override
    public void damaged(String description) {
        hasLosses = true;
        report.accept(description);
    }

    private void reconcile(StoreReader reader) {
        LooseEnds.tie(reader, Recount.groupsOfQueuesIn(reader), unwritten, this::damaged);
        write();
        List<DeclaredQueue<Boolean>> queues = LooseEnds.queuesIn(reader);
        long saved = 0;
        for (DeclaredQueue<Boolean> queue : queues) {
            Recount.Result count = Recount.of(queue.identity(), queue.settings().type(), reader, unwritten);
            saved += count.saved();
            if (count.saved() < count.recorded()) {
                damaged("%s has lost %d of its %d messages"
                        .formatted(queue, count.recorded() - count.saved(), count.recorded()));
            } else if (count.saved() > count.recorded()) {
                damaged("%s has %d messages where its records count %d, so some may come twice"
                        .formatted(queue, count.saved(), count.recorded()));
            }
        }
        write();
        report.accept("saved %d messages in %d queues".formatted(saved, queues.size()));
    }

    private void write() {
        Batch batch = unwritten;
        unwritten = new Batch();
        unwrittenKeyBytes = 0;
        await(done -> store.write(batch, done));
    }

    /** A store that has failed never calls back. */
    private void await(Consumer<Runnable> work) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        work.accept(() -> done.complete(true));
        try {
            CompletableFuture.anyOf(done, failure).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof StoreException known ? known : e;
        }
    }
}
