package quarry.broker.loop;

import io.netty.channel.EventLoop;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.meter.SteadyClock;

/**
 * One event loop, with its work gathered into <em>turns</em>. A turn follows the reads of all ready sockets: it runs the
 * tasks that they caused, hands each other loop its tasks in one go, and then flushes each socket once.
 *
 * <p>Except for {@link #execute}, every method is for the loop's own thread. Tasks from one loop to another keep their
 * order.
 */
public final class Loop {
    private static final Logger LOG = Logger.getLogger(Loop.class);

    /** Tasks cause more tasks. After this many generations, the sockets are looked at first. */
    private static final int MAX_GENERATIONS_PER_TURN = 12;

    private final int index;
    private final EventLoop thread;
    private final Runnable turn = this::runTurn;
    private final ArrayDeque<Runnable> tasks = new ArrayDeque<>();
    private final ArrayDeque<Runnable> turnEnders = new ArrayDeque<>();
    private final ArrayDeque<Runnable> nextTurnTasks = new ArrayDeque<>();
    private final @Nullable Handover[] handovers;
    private boolean turnPlanned;
    private long nowMillis;

    private record Handover(Loop target, List<Runnable> tasks) implements Runnable {
        @Override
        public void run() {
            tasks.forEach(target::later);
        }
    }

    Loop(int index, int loopCount, EventLoop thread) {
        this.index = index;
        this.thread = thread;
        this.handovers = new Handover[loopCount];
    }

    public int index() {
        return index;
    }

    public EventLoop thread() {
        return thread;
    }

    boolean isCurrent() {
        return thread.inEventLoop();
    }

    /** The time of day, read once per turn. */
    public long nowMillis() {
        if (nowMillis == 0) {
            nowMillis = SteadyClock.millis();
            planTurn();
        }
        return nowMillis;
    }

    /** Runs a task on this loop. For any thread. */
    public void execute(Runnable task) {
        submit(() -> later(task));
    }

    private void submit(Runnable task) {
        try {
            thread.execute(task);
        } catch (RejectedExecutionException stopped) {
            LOG.debug("a task came for a loop that has stopped", stopped);
        }
    }

    /** Runs a task in this turn, after those that are already waiting. */
    public void later(Runnable task) {
        tasks.add(task);
        planTurn();
    }

    /** Runs a task once, after this turn's other tasks. */
    public void atTurnEnd(Runnable task) {
        turnEnders.add(task);
        planTurn();
    }

    /** Runs a task after the sockets have been looked at again, so that work which feeds itself cannot starve them. */
    public void nextTurn(Runnable task) {
        nextTurnTasks.add(task);
        planTurn();
    }

    /** Runs a task after a time on the monotonic clock. */
    public ScheduledFuture<?> schedule(long delay, TimeUnit unit, Runnable task) {
        return thread.schedule(() -> later(task), delay, unit);
    }

    public void send(Loop target, Runnable task) {
        if (target == this) {
            later(task);
            return;
        }
        Handover handover = handovers[target.index];
        if (handover == null) {
            handover = new Handover(target, new ArrayList<>());
            handovers[target.index] = handover;
            planTurn();
        }
        handover.tasks.add(task);
    }

    /** Puts a question to another loop. The answer, or the exception thrown there, comes back on this one. */
    public <T extends @Nullable Object> Future<T> ask(Loop target, Consumer<Promise<T>> question) {
        Promise<T> here = Promise.promise();
        send(target, () -> {
            Promise<T> there = Promise.promise();
            there.future().onComplete(answer -> target.send(this, () -> here.handle(answer)));
            try {
                question.accept(there);
            } catch (RuntimeException refusal) {
                there.tryFail(refusal);
            }
        });
        return here.future();
    }

    /** Starts some work on this loop, and gives its result. For any thread. */
    public <T extends @Nullable Object> Future<T> call(Supplier<Future<T>> work) {
        Promise<T> result = Promise.promise();
        execute(() -> Future.succeededFuture().compose(started -> work.get()).onComplete(result));
        return result.future();
    }

    /** The same result, completing on this loop. For any thread. */
    public <T extends @Nullable Object> Future<T> resume(Future<T> elsewhere) {
        Promise<T> here = Promise.promise();
        elsewhere.onComplete(result -> execute(() -> here.handle(result)));
        return here.future();
    }

    public <T extends @Nullable Object> Future<T> resume(CompletionStage<T> elsewhere) {
        return resume(Future.fromCompletionStage(elsewhere));
    }

    /** Completes on this loop. For any thread. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public Future<Void> after(long millis) {
        Promise<Void> over = Promise.promise();
        schedule(millis, TimeUnit.MILLISECONDS, over::complete);
        return over.future();
    }

    /** Succeeds when some work of this loop is over, however it ended, or when the time is up. */
    public Future<Void> atMost(long millis, Future<?> work) {
        Promise<Void> over = Promise.promise();
        ScheduledFuture<?> timeout = schedule(millis, TimeUnit.MILLISECONDS, over::tryComplete);
        work.onComplete(result -> {
            timeout.cancel(false);
            over.tryComplete();
        });
        return over.future();
    }

    private void planTurn() {
        if (!turnPlanned) {
            turnPlanned = true;
            submit(turn);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void runTurn() {
        for (int generation = 0; generation < MAX_GENERATIONS_PER_TURN && !tasks.isEmpty(); generation++) {
            runWaiting(tasks);
        }
        handOver();
        runWaiting(turnEnders);
        handOver();
        nowMillis = 0;
        tasks.addAll(nextTurnTasks);
        nextTurnTasks.clear();
        turnPlanned = !tasks.isEmpty() || !turnEnders.isEmpty();
        if (turnPlanned) {
            // Unlike a plain task, a scheduled one waits for the next poll of the sockets.
            thread.schedule(turn, 0, TimeUnit.NANOSECONDS);
        }
    }

    private static void runWaiting(ArrayDeque<Runnable> waiting) {
        for (int count = waiting.size(); count > 0; count--) {
            try {
                waiting.remove().run();
            } catch (RuntimeException e) {
                LOG.error("a task failed", e);
            }
        }
    }

    private void handOver() {
        for (int i = 0; i < handovers.length; i++) {
            Handover handover = handovers[i];
            if (handover != null) {
                handovers[i] = null;
                handover.target.submit(handover);
            }
        }
    }
}
