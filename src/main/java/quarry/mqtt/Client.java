package quarry.mqtt;

import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.SESSION_EXPIRY_INTERVAL;

import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.broker.Channel;
import quarry.broker.ClientIdentity;
import quarry.broker.Session;
import quarry.broker.loop.Loop;
import quarry.message.BrokerException;
import quarry.message.Message;
import quarry.message.ShortString;

/** A client that has logged in, and its side of the broker. It gets a channel only once it publishes or subscribes. */
final class Client implements Channel.Listener {
    final Session session;

    private final Connection connection;
    private final Loop loop;
    private final ClientIdentity identity;
    private final PublishWriter writer;
    private final int window;
    private final boolean isPersistent;
    private @Nullable Channel channel;
    private @Nullable Publishes publishes;
    private @Nullable SubscribeRequests receiving;

    Client(Connection connection, Loop loop, Session session, PublishWriter writer, Greeting greeting) {
        this.connection = connection;
        this.loop = loop;
        this.session = session;
        this.identity = session.identifyAs(greeting.clientId);
        this.writer = writer;
        this.window = greeting.window();
        this.isPersistent = greeting.expirySeconds() > 0;
    }

    /** Gives whether an earlier session is resumed whole. */
    Future<Boolean> claim(Greeting greeting) {
        List<String> queues =
                List.of(Subscriptions.queueOf(greeting.clientId, 0), Subscriptions.queueOf(greeting.clientId, 1));
        return identity.claim(greeting.start(), 1000L * greeting.expirySeconds(), greeting.will(session), queues);
    }

    /** Takes up the queues that an earlier session left, if any. */
    void resume() {
        if (!identity.heldQueues().isEmpty()) {
            receiving().subscriptions().resume();
        }
    }

    private Channel channel() {
        if (channel == null) {
            channel = session.openChannel(1, this);
        }
        return channel;
    }

    Publishes publishes() {
        if (publishes == null) {
            publishes = new Publishes(connection, session, channel());
        }
        return publishes;
    }

    boolean isHolding() {
        return publishes != null && publishes.isHolding();
    }

    SubscribeRequests receiving() {
        if (receiving == null) {
            var deliveries = new Deliveries(connection, loop, session, channel().receiver(), writer, window);
            var subscriptions = new Subscriptions(
                    connection.clientId(), identity, session.declarations(), deliveries, isPersistent);
            receiving = new SubscribeRequests(connection, subscriptions, deliveries);
        }
        return receiving;
    }

    boolean hasNoLocal() {
        return receiving != null && receiving.subscriptions().hasNoLocal();
    }

    boolean isBehind() {
        return receiving != null && receiving.deliveries().isBehind();
    }

    void writable() {
        if (receiving != null) {
            receiving.deliveries().scan();
        }
    }

    /** Only a normal disconnection withdraws the will. */
    void sayGoodbye(MqttReasonCodeAndPropertiesVariableHeader goodbye, int maxExpirySeconds) {
        long seconds = ControlPackets.number(goodbye.properties(), SESSION_EXPIRY_INTERVAL, -1);
        if (seconds > 0 && !isPersistent) {
            throw Reason.PROTOCOL_ERROR.because("a session that began without an expiry interval cannot get one");
        }
        if (seconds >= 0) {
            identity.keepFor(1000 * Math.min(seconds, maxExpirySeconds));
        }
        if (goodbye.reasonCode() == Reason.SUCCESS.code) {
            identity.withdrawWill();
        }
    }

    @Override
    public void deliver(ShortString consumerTag, long deliveryTag, boolean redelivered, Message message) {
        receiving().deliveries().deliver(consumerTag, deliveryTag, redelivered, message);
    }

    @Override
    public void cancelled(ShortString consumerTag) {
        connection.failSoon(Reason.ADMINISTRATIVE_ACTION.because("the queue of a subscription was deleted"));
    }

    @Override
    public void returned(Message message) {
        publishes().returned();
    }

    @Override
    public void confirmed(long firstTag, long lastTag) {
        publishes().confirmed(lastTag - firstTag + 1);
    }

    @Override
    public void refused(long tag) {
        publishes().refused();
    }

    @Override
    public void timedOut(long timeoutMillis) {
        connection.abort(
                Reason.UNSPECIFIED_ERROR.because("a delivery was not acknowledged within " + timeoutMillis + " ms"));
    }

    @Override
    public void revoked(BrokerException refusal) {
        connection.abort(refusal);
    }
}
