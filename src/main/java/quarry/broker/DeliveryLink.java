package quarry.broker;

import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.broker.report.Metric;
import quarry.message.Message;
import quarry.queue.Subscriber;

/** A queue's end of the way to one consumer. It gathers a turn's deliveries into one hand-over. */
final class DeliveryLink implements Subscriber.Sink {
    private final QueueHost queue;
    private final Loop target;
    private final Recipient recipient;
    private final Metric kind;
    private @Nullable Deliveries gathered;
    private int lastSize = 1;

    DeliveryLink(QueueHost queue, Loop target, Recipient recipient, Subscriber.Acknowledgement acknowledgement) {
        this.kind = Metric.ofConsumer(acknowledgement);
        this.queue = queue;
        this.target = target;
        this.recipient = recipient;
    }

    @Override
    public void deliver(long position, Message message, boolean redelivered) {
        if (gathered == null) {
            gathered = new Deliveries(queue.epoch(), lastSize);
            queue.flushLater(this);
        }
        gathered.add(position, message, redelivered);
    }

    void flush() {
        Deliveries deliveries = gathered;
        if (deliveries != null) {
            gathered = null;
            lastSize = deliveries.size;
            queue.counters().addDeliveries(kind, deliveries.size, deliveries.redeliveredCount);
            queue.loop().send(target, () -> recipient.receive(deliveries));
        }
    }

    @Override
    public void requestSlots(int wanted) {
        sendAfterDeliveries(() -> recipient.slotsWanted(wanted));
    }

    @Override
    public void returnSlots(int unused) {
        sendAfterDeliveries(() -> recipient.slotsUnused(unused));
    }

    void queueDeleted() {
        sendAfterDeliveries(recipient::queueDeleted);
    }

    private void sendAfterDeliveries(Runnable notice) {
        flush();
        queue.loop().send(target, notice);
    }
}
