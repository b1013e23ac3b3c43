package quarry.broker.member;

import io.vertx.core.Future;
import quarry.broker.Deliveries;
import quarry.broker.QueueHandle;
import quarry.broker.Recipient;
import quarry.queue.Subscriber;
import quarry.topology.DeclaredQueue;

/** A consumer that outlives its queue's leader: it subscribes anew to each. */
final class RoutedConsumer {
    final DeclaredQueue<?> queue;

    private final Route route;
    private final Recipient recipient;
    private QueueHandle.Subscribing subscribing;
    private boolean accepted;
    private boolean leaving;

    RoutedConsumer(Route route, DeclaredQueue<?> queue, QueueHandle.Subscribing subscribing, Recipient recipient) {
        this.route = route;
        this.queue = queue;
        this.subscribing = subscribing;
        this.recipient = recipient;
    }

    Future<Void> subscribe(QueueHandle handle, Route.Binding via) {
        return handle.subscribe(route.loop, subscribing, new From(via))
                .onSuccess(done -> accepted |= route.isCurrent(via));
    }

    void setSharesLimit(boolean sharesLimit) {
        subscribing = new QueueHandle.Subscribing(
                subscribing.id(), subscribing.options(), subscribing.windowBytes(), sharesLimit);
    }

    /** It has asked to be cancelled, so a new leader need not hear of it. */
    void leave() {
        leaving = true;
    }

    /** One that no leader has accepted yet still has its own request on the route. */
    void resume(Route.Binding via) {
        if (accepted && !leaving) {
            recipient.startsAfresh();
            subscribe(via.handleOf(queue.identity().id()), via).onFailure(refusal -> {
                if (route.isCurrent(via)) {
                    end();
                }
            });
        }
    }

    void end() {
        if (route.consumers().remove(subscribing.id(), this)) {
            recipient.queueDeleted();
        }
    }

    private final class From implements Recipient {
        private final Route.Binding via;

        From(Route.Binding via) {
            this.via = via;
        }

        /** What an earlier leader sent will come again, unless it needed no acknowledgement. */
        @Override
        public void receive(Deliveries deliveries) {
            boolean isFinal = subscribing.options().acknowledgement() == Subscriber.Acknowledgement.AUTOMATIC;
            if (route.isCurrent(via) || (isFinal && route.consumers().containsKey(subscribing.id()))) {
                recipient.receive(deliveries);
            }
        }

        @Override
        public void slotsWanted(int wanted) {
            if (route.isCurrent(via)) {
                recipient.slotsWanted(wanted);
            }
        }

        @Override
        public void slotsUnused(int unused) {
            if (route.isCurrent(via)) {
                recipient.slotsUnused(unused);
            }
        }

        @Override
        public void queueDeleted() {
            end();
        }
    }
}
