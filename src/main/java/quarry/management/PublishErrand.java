package quarry.management;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import quarry.broker.Channel;
import quarry.broker.Publisher;
import quarry.message.BrokerException;
import quarry.message.Message;

/** Publishes one message and waits for its confirm. */
final class PublishErrand extends Errand {
    private final Promise<Boolean> routed = Promise.promise();
    private boolean returned;

    PublishErrand(Call call) {
        super(call);
    }

    /** Gives whether any queue has the message. */
    Future<Boolean> publish(Message message) {
        return run(session -> {
            if (session.mayPublish()) {
                Channel channel = session.openChannel(1, this);
                channel.selectConfirms();
                channel.publisher().publish(message, Publisher.IfUnroutable.RETURN);
                session.flush();
            } else {
                blocked("its queues are behind");
            }
            return routed.future();
        });
    }

    /** A request that waited out an alarm could publish long after its client has given up. */
    @Override
    public void blocked(String reason) {
        routed.tryFail(ApiException.unavailable("the broker takes no messages now: " + reason));
    }

    @Override
    public void returned(Message message) {
        returned = true;
    }

    @Override
    public void confirmed(long firstTag, long lastTag) {
        routed.tryComplete(!returned);
    }

    @Override
    public void refused(long tag) {
        routed.tryFail(ApiException.badRequest("rejected Unable to publish message. Check queue limits."));
    }

    @Override
    public void evicted(BrokerException reason) {
        routed.tryFail(reason);
    }
}
