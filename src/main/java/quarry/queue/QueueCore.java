package quarry.queue;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.Collection;
import java.util.function.Consumer;
import quarry.message.Message;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.StoreReader;

/**
 * One queue. Its owner repeats three steps:
 *
 * <ol>
 *   <li>set the time and pass in any number of commands;
 *   <li>{@link #advance}, which does all the work that they made possible, in one go;
 *   <li>when {@link #commitNeed} says so, {@link #flush} into a batch, and report back when it is {@link #written}.
 * </ol>
 */
public final class QueueCore {
    public static final long NEVER = Long.MAX_VALUE;

    private final QueueContext context;
    private final QueueParts parts;
    private final Intake intake;
    private final Settler settler;
    private final Browser browser;
    private long usedAtMillis;
    private boolean hadSubscribers;
    private boolean halted;
    private boolean doomed;

    public QueueCore(QueueIdentity identity, QueueSettings settings, Effects effects, long nowMillis) {
        this(identity, settings, effects, nowMillis, nowMillis);
    }

    /** The {@code epoch} must differ from that of every earlier run of this queue. */
    public QueueCore(QueueIdentity identity, QueueSettings settings, Effects effects, long nowMillis, long epoch) {
        context = new QueueContext(identity, settings, effects, nowMillis, epoch);
        parts = new QueueParts(context);
        intake = new Intake(context, parts);
        settler = new Settler(context, parts);
        browser = new Browser(context, parts);
        usedAtMillis = nowMillis;
    }

    static long after(long timeMillis, long durationMillis) {
        return durationMillis == QueueSettings.UNLIMITED ? NEVER : timeMillis + durationMillis;
    }

    /** Resumes from a few small records, before any command. No message is read. */
    public void recover(StoreReader reader) {
        parts.backlog.recover(reader);
        parts.expiryIndex.stored.recover(reader);
        parts.postponed.recover(reader);
        parts.deduplication.recover(reader);
        doomed = reader.get(Family.QUEUE_STATE, doomKey()) != null;
    }

    /** Adds a mark to a batch, by which any later run of this queue knows that it is being deleted. */
    public void doom(Batch batch) {
        doomed = true;
        batch.put(Family.QUEUE_STATE, doomKey(), new byte[0]);
    }

    public boolean isDoomed() {
        return doomed;
    }

    private byte[] doomKey() {
        return context.storage.key(QueueStorage.Kind.DOOM).finish();
    }

    /** Adds the deletion of a queue's data to a batch, without opening the queue. */
    public static void eraseUnopened(int group, long id, Batch batch) {
        QueueStorage.erase(group, id, batch);
    }

    /** What is paged out becomes persistent, because the node that runs the queue next would not have it otherwise. */
    public void setReplicated() {
        context.replicated = true;
    }

    public void setTime(long nowMillis) {
        context.nowMillis = nowMillis;
    }

    /** Tells this run of the queue from earlier ones. */
    public long epoch() {
        return context.epoch;
    }

    public QueueSettings settings() {
        return context.settings;
    }

    public void configure(QueueSettings settings) {
        context.settings = settings;
    }

    // Publishing

    public void publish(Publication publication) {
        intake.submit(publication);
    }

    /** Runs an action once earlier publications have had their effect, so that it sees what their sender expects. */
    public void afterEarlierPublications(Runnable action) {
        intake.inTurn(action);
    }

    /** Whether a transaction's messages fit under the length limit. */
    public boolean hasRoomFor(TransactionPart part) {
        long bodyBytes = part.messages().stream().mapToLong(Message::bodySize).sum();
        return !part.mayBeRefusedBy(context.settings)
                || intake.hasRoomFor(part.messages().size(), bodyBytes);
    }

    /**
     * Applies a part of a committed transaction.
     *
     * @param alongside changes that go into the same write as the part's messages
     * @param repeated whether a restart or a failover may have made this come twice
     */
    public void apply(TransactionPart part, Batch alongside, boolean repeated, Runnable onApplied) {
        Publication publication = new Publication(Publication.Origin.TRANSACTION);
        part.messages().forEach(message -> publication.add(message.receivedAt(context.nowMillis)));
        publication.repeated = repeated;
        publication.onAdmitted = () -> {
            if (!alongside.isEmpty()) {
                alongside.drainTo(context.storage.changes());
            }
            onApplied.run();
        };
        if (part.isByPosition()) {
            settler.settleRecovered(part.settlements(), () -> intake.submit(publication));
        } else {
            settler.settleAll(part.settlements(), () -> intake.submit(publication));
        }
    }

    // Consuming

    /** Throws a {@code BrokerException} if that conflicts with an exclusive consumer. */
    public void subscribe(Subscriber subscriber) {
        parts.subscribers.add(subscriber);
        hadSubscribers = true;
    }

    /** Stops deliveries. What the subscriber holds stays held until it is settled. */
    public void unsubscribe(long subscriberId) {
        if (parts.subscribers.remove(subscriberId)) {
            markUsed();
        }
    }

    /** Tells that this much of a subscriber's deliveries has gone on to its socket. */
    public void addCredit(long subscriberId, long bytes) {
        parts.subscribers.addCredit(subscriberId, bytes);
    }

    /** Makes each delivery to a subscriber take a slot of a limit that it shares, or ends that. */
    public void setSharedLimit(long subscriberId, boolean shared) {
        parts.subscribers.setSharedLimit(subscriberId, shared);
    }

    public void addSlots(long subscriberId, int slots) {
        parts.subscribers.addSlots(subscriberId, slots);
    }

    public void fetch(Fetch fetch) {
        markUsed();
        parts.dispatcher.add(fetch);
    }

    public void settle(Settlement settlement) {
        settler.settle(settlement);
    }

    /** Tells that the targets have these forwarded messages safe. */
    public void forwarded(LongList positions, long memoryBytes) {
        parts.outbox.forwarded(positions, memoryBytes);
    }

    /** Whether a forwarded message was in the outbox before a restart, so that a target may have it already. */
    public boolean wasLeavingBeforeRestart(long position) {
        return parts.backlog.lane(Outbox.LANE).isRecovered(position);
    }

    /** How many messages in the outbox have not been forwarded yet. */
    public long countNotYetForwarded() {
        return parts.outbox.countNotYetForwarded();
    }

    // The queue as a whole

    public QueueStatus status() {
        Backlog backlog = parts.backlog;
        return new QueueStatus(
                backlog.ready.count(),
                backlog.ready.bytes(),
                backlog.heldCount(),
                parts.postponed.count(),
                parts.outbox.count(),
                parts.subscribers.count());
    }

    /**
     * When the oldest ready message arrived, or {@link #NEVER} if there is none. Nothing is read for this: a lane whose
     * head is only on disk, as after a restart, is left out until the head is needed.
     */
    public long oldestMillis() {
        return parts.backlog.oldestMillis();
    }

    /**
     * Shows messages in about the order of delivery. Paging shows each message once, unless it changes its place
     * meanwhile, into or out of a retry's delay or into the outbox. Throws a {@code BrokerException} for a bad cursor;
     * otherwise the page always comes.
     */
    public void browse(Browse request, Consumer<BrowsePage> onPage) {
        browser.browse(request, onPage);
    }

    /** A paused queue serves only fetches that override that, and does not expire. All else goes on. */
    public void setPaused(boolean paused) {
        if (context.paused && !paused) {
            markUsed();
        }
        context.paused = paused;
    }

    /** The id of the single active consumer, or {@link Settlement#NO_SUBSCRIBER}. */
    public long singleActiveSubscriber() {
        return parts.subscribers.singleActiveId();
    }

    /** Restarts the time after which an unused queue expires. */
    public void markUsed() {
        usedAtMillis = context.nowMillis;
    }

    /** Whether an auto-delete queue may go. Its dead letters must have left first. */
    public boolean isAbandoned() {
        return hadSubscribers && isIdle();
    }

    private boolean isIdle() {
        boolean mayBeReadingDeadLetters = context.settings.deadLettering() != null && context.storage.isReading();
        return parts.subscribers.count() == 0 && parts.outbox.count() == 0 && !mayBeReadingDeadLetters;
    }

    public boolean hasExpired() {
        return expiresAtMillis() <= context.nowMillis;
    }

    private long expiresAtMillis() {
        return isIdle() && !context.paused ? after(usedAtMillis, context.settings.expiresMillis()) : NEVER;
    }

    /** Removes all messages that are ready or wait for a retry, and tells their number once that is synced. */
    public void purge(Consumer<Long> onPurged) {
        long count = settler.purge() + parts.backlog.ready.count() + parts.postponed.count();
        parts.backlog.purge();
        parts.postponed.purge();
        afterSync(() -> onPurged.accept(count));
    }

    public void advance() {
        if (halted) {
            return;
        }
        parts.postponed.releaseDue();
        parts.deduplication.forgetExpired();
        do {
            parts.dispatcher.dispatch();
            parts.expiry.sweep();
            intake.dropExcess();
        } while (intake.admitWaiting());
        parts.outbox.forward();
    }

    /** When to advance again even if nothing else happens. */
    public long wakeAtMillis() {
        if (halted) {
            return NEVER;
        }
        long next = Math.min(parts.expiry.wakeAtMillis(), parts.postponed.wakeAtMillis());
        next = Math.min(next, Math.min(parts.dispatcher.wakeAtMillis(), parts.deduplication.wakeAtMillis()));
        return Math.min(next, expiresAtMillis());
    }

    // Storage

    public long memoryBytes() {
        return context.memoryBytes;
    }

    public CommitNeed commitNeed() {
        CommitNeed need = context.storage.need();
        return need == CommitNeed.NOW || unwritten().isEmpty() ? need : CommitNeed.SOON;
    }

    /** The publications from the oldest that waits for a flush to the newest. */
    public Collection<Publication> unwritten() {
        return intake.unwritten();
    }

    /** Runs an action when the queue's present state is in the store, ahead of anything written later. */
    public void afterWrite(Runnable action) {
        context.storage.afterWrite(action);
    }

    /** Runs an action when the queue's present state would survive a power cut. */
    public void afterSync(Runnable action) {
        context.storage.afterSync(action);
    }

    /**
     * Adds everything that is not stored yet to a batch, and pages out until at most {@code keptBytes} are in memory.
     * The next flush must wait until this one is {@link #written}.
     */
    public void flush(Batch batch, long keptBytes) {
        parts.backlog.flush(keptBytes);
        parts.postponed.flush();
        parts.deduplication.flush();
        intake.flush();
        context.storage.drainTo(batch);
    }

    public void written() {
        context.storage.written();
    }

    /** Nothing more is delivered or moved, so the next flush can tell exactly what was. */
    public void halt() {
        halted = true;
        parts.backlog.lanes().forEach(lane -> lane.mark.stop());
        if (context.storage.isDurable() && !parts.backlog.lanes().isEmpty()) {
            context.storage.need(CommitNeed.NOW);
        }
    }

    /** Ends the queue, answers all who wait for it, and adds the deletion of its data to a batch. */
    public void erase(Batch batch) {
        halted = true;
        parts.outbox.forwardAllInMemory();
        parts.dispatcher.close();
        browser.close();
        intake.close();
        parts.backlog.lanes().forEach(Lane::erase);
        parts.expiryIndex.stored.clear();
        parts.postponed.erase();
        parts.deduplication.erase();
        context.storage.close(batch);
        if (doomed) {
            batch.delete(Family.QUEUE_STATE, doomKey());
        }
    }
}
