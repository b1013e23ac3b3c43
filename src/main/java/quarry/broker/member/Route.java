package quarry.broker.member;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.broker.Node;
import quarry.broker.QueueHandle;
import quarry.broker.Tenure;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Timer;
import quarry.topology.DeclaredQueue;

/**
 * One loop's way to the queues of one group, wherever they run. It keeps what is unanswered and who consumes, and repeats
 * both, in order, to each new leader. While there is none, publishers wait within their credit.
 */
final class Route {
    /** How long a client waits for an answer from a part of the cluster that has no majority. */
    static final int PATIENCE_SECONDS = 15;

    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Deliveries from the last leader may still be on their way. */
    private static final long LAST_WORDS_MILLIS = 1000;

    /** One connection to one tenure. */
    interface Binding {
        QueueHandle handleOf(long queueId);

        default void close() {}
    }

    /** Something that must reach a queue. It is given the binding so that it can ignore what an earlier one answers. */
    interface Request {
        DeclaredQueue<?> queue();

        void send(QueueHandle handle, Binding via);

        /** The queue is deleted, and nobody else will say so. */
        void abandon();

        /** Whether it has waited too long for a leader, and has said so. */
        default boolean timesOut() {
            return false;
        }
    }

    final Loop loop;

    private final Node node;
    private final Member member;
    private final Routes.Destination destination;
    private final Timer timer;
    private final Map<Long, RoutedConsumer> consumers = new LinkedHashMap<>();
    private final Set<Request> sent = new LinkedHashSet<>();
    private final Set<Request> unsent = new LinkedHashSet<>();
    private Presence.@Nullable Serving target;
    private @Nullable Binding binding;

    /** False while the target no longer says that it serves. Its answers still count then, but it gets no new requests. */
    private boolean open;

    private boolean connecting;

    Route(Node node, Loop loop, Member member, Routes.Destination destination) {
        this.node = node;
        this.loop = loop;
        this.member = member;
        this.destination = destination;
        this.timer = new Timer(loop, this::review);
    }

    void submit(Request request) {
        unsent.add(request);
        sendUnsent();
    }

    private void sendUnsent() {
        Binding via = binding;
        while (open && via != null && !unsent.isEmpty()) {
            Request request = unsent.iterator().next();
            unsent.remove(request);
            sent.add(request);
            request.send(via.handleOf(request.queue().identity().id()), via);
        }
    }

    /** Takes a request off the route, if it is still there and the answer comes from the binding in use. */
    boolean answer(Request request, Binding via) {
        return via == binding && sent.remove(request);
    }

    boolean isCurrent(Binding via) {
        return via == binding;
    }

    /** For what is of no use to any other tenure than the present one. */
    void tell(DeclaredQueue<?> queue, Consumer<QueueHandle> command) {
        if (binding != null) {
            command.accept(binding.handleOf(queue.identity().id()));
        }
    }

    Map<Long, RoutedConsumer> consumers() {
        return consumers;
    }

    boolean isIdle() {
        return sent.isEmpty() && unsent.isEmpty();
    }

    /** Follows the newest tenure that some node says it serves. */
    void review() {
        int group = destination.group();
        Presence.Serving best = Stream.concat(
                        member.peers.serving(group),
                        Stream.ofNullable(member.tenures.serving().get(group)))
                .filter(one -> destination.home().isEmpty() || one.node().equals(destination.home()))
                .max(Comparator.comparingLong(Presence.Serving::term))
                .orElse(null);
        open = binding != null && best != null && best.equals(target);
        if (open) {
            sendUnsent();
            return;
        }
        timer.runWithin(TICK_NANOS);
        if (best != null && !connecting) {
            connect(best);
        }
        if (!open) {
            giveUpTheHopeless();
        }
    }

    private void connect(Presence.Serving best) {
        if (best.node().equals(node.name)) {
            Tenure tenure = member.tenures.find(destination.group());
            if (tenure != null && tenure.epoch == best.epoch()) {
                bind(best, tenure::handleOf);
            }
            return;
        }
        connecting = true;
        loop.resume(member.cluster.links().open(best.node(), QueueService.NAME, loop.thread()))
                .onComplete(opened -> {
                    connecting = false;
                    if (opened.succeeded()) {
                        bind(
                                best,
                                new QueueLink(
                                        loop,
                                        opened.result(),
                                        new QueueService.Hello(destination.group(), best.epoch(), loop.index()),
                                        this::lose));
                        review();
                    }
                });
    }

    private void bind(Presence.Serving best, Binding next) {
        Binding last = binding;
        if (last != null) {
            loop.after(LAST_WORDS_MILLIS).onSuccess(waited -> last.close());
        }
        target = best;
        binding = next;
        open = true;
        List<Request> again = Stream.concat(sent.stream(), unsent.stream()).toList();
        sent.clear();
        unsent.clear();
        List.copyOf(consumers.values()).forEach(consumer -> consumer.resume(next));
        unsent.addAll(again);
        sendUnsent();
    }

    private void lose(Binding lost) {
        if (binding == lost) {
            binding = null;
            open = false;
            timer.runWithin(TICK_NANOS);
        }
    }

    private void giveUpTheHopeless() {
        for (Request request : Stream.concat(sent.stream(), unsent.stream()).toList()) {
            boolean isDeleted = isDeleted(request.queue());
            if (isDeleted || request.timesOut()) {
                sent.remove(request);
                unsent.remove(request);
            }
            if (isDeleted) {
                request.abandon();
            }
        }
        List.copyOf(consumers.values()).stream()
                .filter(consumer -> isDeleted(consumer.queue))
                .forEach(RoutedConsumer::end);
    }

    private boolean isDeleted(DeclaredQueue<?> queue) {
        return node.definitions.findQueue(queue.identity().id()) == null;
    }
}
