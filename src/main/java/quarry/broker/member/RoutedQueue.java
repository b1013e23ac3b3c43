package quarry.broker.member;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import quarry.broker.LocalQueue;
import quarry.broker.Question;
import quarry.broker.QueueHandle;
import quarry.broker.Recipient;
import quarry.broker.Sender;
import quarry.broker.loop.Loop;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.queue.Publication;
import quarry.queue.Settlement;
import quarry.topology.DeclaredQueue;

/** The way to a queue of a cluster, which may run on any node, and on another at any moment. */
final class RoutedQueue implements QueueHandle {
    private final DeclaredQueue<QueueHandle> queue;
    private final Routes routes;
    private final Tenures tenures;
    private final Routes.Destination destination;

    RoutedQueue(DeclaredQueue<QueueHandle> queue, Routes routes, Tenures tenures) {
        this.queue = queue;
        this.routes = routes;
        this.tenures = tenures;
        this.destination = new Routes.Destination(
                queue.placement().group(), queue.placement().home());
    }

    @Override
    public void publish(Loop from, Publication publication, Sender sender) {
        Route route = routes.from(from, destination);
        route.submit(new Publishing(route, publication, sender));
    }

    @Override
    public Future<Void> subscribe(Loop from, Subscribing subscribing, Recipient recipient) {
        Route route = routes.from(from, destination);
        RoutedConsumer consumer = new RoutedConsumer(route, queue, subscribing, recipient);
        route.consumers().put(subscribing.id(), consumer);
        return new Asking<Void>(route, true, (handle, via, again) -> consumer.subscribe(handle, via))
                .submit()
                .onFailure(refusal -> route.consumers().remove(subscribing.id()));
    }

    @Override
    public Future<Void> unsubscribe(Loop from, long consumerId, Parting parting) {
        Route route = routes.from(from, destination);
        Optional.ofNullable(route.consumers().get(consumerId)).ifPresent(RoutedConsumer::leave);
        return new Asking<Void>(route, false, (handle, via, again) -> handle.unsubscribe(from, consumerId, parting))
                .submit()
                .otherwiseEmpty()
                .onSuccess(done -> route.consumers().remove(consumerId));
    }

    @Override
    public void signal(Loop from, long consumerId, Signal signal, long amount) {
        Route route = routes.from(from, destination);
        RoutedConsumer consumer = route.consumers().get(consumerId);
        if (consumer != null && signal == Signal.SHARED_LIMIT) {
            consumer.setSharesLimit(amount != 0);
        }
        route.tell(queue, handle -> handle.signal(from, consumerId, signal, amount));
    }

    @Override
    public void settle(Loop from, Settlement settlement) {
        routes.from(from, destination).tell(queue, handle -> handle.settle(from, settlement));
    }

    @Override
    public <T> Future<T> ask(Loop from, Question<T> question) {
        Attempt<T> attempt = (handle, via, again) -> handle.ask(from, again ? question.repeated() : question);
        return new Asking<>(routes.from(from, destination), !(question instanceof Question.Apply), attempt).submit();
    }

    @Override
    public void reconfigure(Loop from) {
        here().ifPresent(local -> local.reconfigure(from));
    }

    @Override
    public void erase(Loop from) {
        here().ifPresent(local -> local.erase(from));
    }

    private Optional<LocalQueue> here() {
        return Optional.ofNullable(tenures.find(destination.group()))
                .map(tenure -> tenure.find(queue.identity().id()));
    }

    private BrokerException gone() {
        return new BrokerException(ReplyCode.NOT_FOUND, "no " + queue);
    }

    /** Each leader gets a copy, since a queue uses a publication up. Any but the first is marked redelivered. */
    private final class Publishing implements Route.Request {
        private final Route route;
        private final Publication original;
        private final Sender sender;
        private boolean isSafe;

        Publishing(Route route, Publication original, Sender sender) {
            this.route = route;
            this.original = original;
            this.sender = sender;
        }

        @Override
        public DeclaredQueue<?> queue() {
            return queue;
        }

        @Override
        public void send(QueueHandle handle, Route.Binding via) {
            if (isSafe) {
                route.answer(this, via);
                route.loop.later(sender::credited);
                return;
            }
            Publication copy = original.copy();
            original.markRepeated();
            handle.publish(route.loop, copy, new Sender() {
                @Override
                public long id() {
                    return sender.id();
                }

                @Override
                public void safe() {
                    if (route.isCurrent(via) && !isSafe) {
                        isSafe = true;
                        copy.refused().forEach(original::refuse);
                        sender.safe();
                    }
                }

                @Override
                public void credited() {
                    if (route.answer(Publishing.this, via)) {
                        sender.credited();
                    }
                }
            });
        }

        @Override
        public void abandon() {
            if (!isSafe) {
                isSafe = true;
                IntStream.range(0, original.size()).forEach(original::refuse);
                sender.safe();
            }
            sender.credited();
        }
    }

    private interface Attempt<T extends @Nullable Object> {
        Future<T> make(QueueHandle handle, Route.Binding via, boolean again);
    }

    private final class Asking<T extends @Nullable Object> implements Route.Request {
        private final Route route;
        private final boolean isImpatient;
        private final Attempt<T> attempt;
        private final Promise<T> answer = Promise.promise();
        private final long askedAtNanos = System.nanoTime();
        private boolean attempted;

        Asking(Route route, boolean isImpatient, Attempt<T> attempt) {
            this.route = route;
            this.isImpatient = isImpatient;
            this.attempt = attempt;
        }

        Future<T> submit() {
            route.submit(this);
            return answer.future();
        }

        @Override
        public DeclaredQueue<?> queue() {
            return queue;
        }

        @Override
        public void send(QueueHandle handle, Route.Binding via) {
            boolean again = attempted;
            attempted = true;
            attempt.make(handle, via, again).onComplete(result -> {
                if (route.answer(this, via)) {
                    answer.handle(
                            result.failed() && Question.isGone(result.cause()) ? Future.failedFuture(gone()) : result);
                }
            });
        }

        @Override
        public void abandon() {
            answer.fail(gone());
        }

        @Override
        public boolean timesOut() {
            return isImpatient
                    && System.nanoTime() - askedAtNanos > TimeUnit.SECONDS.toNanos(Route.PATIENCE_SECONDS)
                    && answer.tryFail(new BrokerException(
                            ReplyCode.RESOURCE_ERROR,
                            queue + " is unavailable: no node that this one can reach runs it"));
        }
    }
}
