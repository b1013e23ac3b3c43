package quarry.management;

import io.vertx.core.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quarry.broker.Channel;
import quarry.broker.Session;
import quarry.message.BrokerException;
import quarry.message.Message;
import quarry.message.ShortString;

/**
 * The API's side of a session that lasts for one request. As it is, it suits work that only awaits results. Work that
 * publishes or goes on for a while overrides what it needs to hear of.
 */
class Errand implements Session.Listener, Channel.Listener {
    private final Call call;
    private @Nullable BrokerException eviction;

    Errand(Call call) {
        this.call = call;
    }

    /** Does the work in the path's vhost with the caller's permissions, and then closes the session. */
    final <T> Future<T> run(Function<Session, Future<T>> work) {
        Session session = call.broker().openErrand(call.user(), call.vhost(), this);
        return Future.succeededFuture(session)
                .compose(work)
                .recover(failure -> Future.failedFuture(eviction == null ? failure : eviction))
                .eventually(() -> session.close());
    }

    /** Throws if the session was closed under the work, as it is when the user loses access. */
    final void checkNotEvicted() {
        if (eviction != null) {
            throw eviction;
        }
    }

    @Override
    public boolean isWritable() {
        return true;
    }

    @Override
    public void mayPublishAgain() {}

    @Override
    public void blocked(String reason) {}

    @Override
    public void unblocked() {}

    @Override
    public void evicted(BrokerException reason) {
        eviction = reason;
    }

    @Override
    public void deliver(ShortString consumerTag, long deliveryTag, boolean redelivered, Message message) {}

    @Override
    public void cancelled(ShortString consumerTag) {}

    @Override
    public void returned(Message message) {}

    @Override
    public void confirmed(long firstTag, long lastTag) {}

    @Override
    public void refused(long tag) {}

    @Override
    public void timedOut(long timeoutMillis) {}

    @Override
    public void revoked(BrokerException refusal) {}
}
