package quarry.perf.load;

import quarry.message.ByteReader;
import quarry.perf.client.Channel;

/** Sends each message back to its queue when it first arrives, and lets only its redelivery count. */
final class Requeuer implements Channel.Deliveries {
    private final Channel channel;
    private final Receiver firstTime;
    private final Receiver secondTime;
    private Receiver current;

    Requeuer(Channel channel, Receiver firstTime, Receiver secondTime) {
        this.channel = channel;
        this.firstTime = firstTime;
        this.secondTime = secondTime;
        current = firstTime;
    }

    @Override
    public void begin(long deliveryTag, boolean redelivered) {
        current = redelivered ? secondTime : firstTime;
        current.begin(deliveryTag, redelivered);
        if (!redelivered) {
            channel.requeue(deliveryTag);
        }
    }

    @Override
    public void header(ByteReader payload) {
        current.header(payload);
    }

    @Override
    public void body(ByteReader payload) {
        current.body(payload);
    }
}
