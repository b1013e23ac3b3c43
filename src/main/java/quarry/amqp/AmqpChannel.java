package quarry.amqp;

import io.vertx.core.Future;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.amqp.wire.Frame;
import quarry.amqp.wire.Method;
import quarry.broker.Channel;
import quarry.broker.Publisher.IfUnroutable;
import quarry.broker.Session;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.LogText;
import quarry.message.Message;
import quarry.message.ReplyCode;

/** One channel: gives each method to its handler, waits for the answers that take time, and turns errors into closes. */
final class AmqpChannel {
    private static final Logger LOG = Logger.getLogger(AmqpChannel.class);

    final int number;

    private final Connection connection;
    private final Channels siblings;
    private final Session session;
    private final ChannelOutput output;
    private final Channel channel;
    private final ContentAssembler content;
    private final TopologyMethods topology;
    private final ConsumerMethods consumers;
    private IfUnroutable ifUnroutable = IfUnroutable.DROP;
    private @Nullable Method current;
    private boolean closed;

    AmqpChannel(Connection connection, Channels siblings, Session session, int number) {
        this.number = number;
        this.connection = connection;
        this.siblings = siblings;
        this.session = session;
        this.content = new ContentAssembler(connection);
        this.output = new ChannelOutput(connection, siblings, this);
        this.channel = session.openChannel(number, output);
        this.topology = new TopologyMethods(this, output, session.declarations());
        this.consumers = new ConsumerMethods(this, output, channel.receiver(), topology);
    }

    void handleMethod(Method method, ByteReader arguments) {
        if (closed) {
            awaitCloseOk(method);
            return;
        }
        try {
            if (content.isUnderWay()) {
                throw content.outOfOrder();
            }
            current = method;
            switch (method) {
                case BASIC_PUBLISH -> startPublish(arguments);
                case BASIC_ACK -> consumers.ack(arguments);
                case BASIC_NACK -> consumers.nack(arguments);
                case BASIC_REJECT -> consumers.reject(arguments);
                default -> {
                    session.flush();
                    handleRequest(method, arguments);
                }
            }
        } catch (BrokerException refusal) {
            fail(refusal, current);
        }
    }

    private void handleRequest(Method method, ByteReader arguments) {
        switch (method) {
            case EXCHANGE_DECLARE -> topology.declareExchange(arguments);
            case EXCHANGE_DELETE -> topology.deleteExchange(arguments);
            case EXCHANGE_BIND -> topology.bindExchange(arguments);
            case EXCHANGE_UNBIND -> topology.unbindExchange(arguments);
            case QUEUE_DECLARE -> topology.declareQueue(arguments);
            case QUEUE_BIND -> topology.bindQueue(arguments);
            case QUEUE_UNBIND -> topology.unbindQueue(arguments);
            case QUEUE_PURGE -> topology.purgeQueue(arguments);
            case QUEUE_DELETE -> topology.deleteQueue(arguments);
            case BASIC_QOS -> consumers.qos(arguments);
            case BASIC_CONSUME -> consumers.consume(arguments);
            case BASIC_CANCEL -> consumers.cancel(arguments);
            case BASIC_GET -> consumers.get(arguments);
            case BASIC_RECOVER, BASIC_RECOVER_ASYNC -> consumers.recover(method, arguments);
            // Some clients answer the broker's basic.cancel.
            case BASIC_CANCEL_OK -> {}
            case CONFIRM_SELECT -> {
                Flags flags = Flags.readLast(arguments);
                channel.selectConfirms();
                output.answerUnless(flags.isSet(0), Method.CONFIRM_SELECT_OK);
            }
            case TX_SELECT -> {
                channel.selectTransactions();
                output.answer(Method.TX_SELECT_OK);
            }
            case TX_COMMIT -> await(channel.commit(), done -> output.answer(Method.TX_COMMIT_OK));
            case TX_ROLLBACK -> {
                channel.rollback();
                output.answer(Method.TX_ROLLBACK_OK);
            }
            case CHANNEL_FLOW -> {
                if (!Flags.readLast(arguments).isSet(0)) {
                    throw new BrokerException(ReplyCode.NOT_IMPLEMENTED, "active=false");
                }
                output.answer(Method.CHANNEL_FLOW_OK, fields -> fields.writeBit(true));
            }
            case ACCESS_REQUEST -> output.answer(Method.ACCESS_REQUEST_OK, fields -> fields.writeShort(1));
            case CHANNEL_CLOSE -> {
                Closes.skipFields(arguments);
                close();
                output.answer(Method.CHANNEL_CLOSE_OK);
                siblings.forget(this);
            }
            case CHANNEL_OPEN -> throw new BrokerException(ReplyCode.CHANNEL_ERROR, "second 'channel.open' seen");
            default -> throw new BrokerException(ReplyCode.COMMAND_INVALID, "unimplemented method");
        }
    }

    private void startPublish(ByteReader arguments) {
        if (!session.mayPublish()) {
            connection.postponeFrame();
            return;
        }
        arguments.readShort();
        content.start(arguments);
        Flags flags = Flags.readLast(arguments);
        if (flags.isSet(1)) {
            throw new BrokerException(ReplyCode.NOT_IMPLEMENTED, "immediate=true");
        }
        ifUnroutable = flags.choose(0, IfUnroutable.RETURN, IfUnroutable.DROP);
    }

    void handleContent(int type, ByteReader payload) {
        if (closed) {
            return;
        }
        Method cause = content.isUnderWay() ? Method.BASIC_PUBLISH : null;
        if (type == Frame.HEADER && !session.hasRoomFor(ContentAssembler.announcedSize(payload))) {
            connection.postponeFrame();
            return;
        }
        try {
            Message message = content.add(type, payload, session.nowMillis());
            if (message != null) {
                channel.publisher().publish(message, ifUnroutable);
            }
        } catch (BrokerException refusal) {
            fail(refusal, cause);
        }
    }

    /** Handles no further frame of the connection until the result is there. */
    <T extends @Nullable Object> void await(Future<T> result, Consumer<T> onSuccess) {
        connection.suspend();
        result.onComplete(outcome -> {
            if (!closed && outcome.succeeded()) {
                onSuccess.accept(outcome.result());
            } else if (!closed) {
                fail(outcome.cause(), current);
            }
            connection.resume();
        });
    }

    void fail(Throwable error, @Nullable Method cause) {
        if (error instanceof BrokerException refusal && refusal.code().isChannelError()) {
            LOG.info(LogText.of(
                    "channel " + number + " of " + connection.agreement() + " is closed: " + refusal.getMessage()));
            close();
            Closes.write(siblings.answerFrames(0), number, refusal, cause);
        } else {
            connection.fail(error, cause);
        }
    }

    /** The client's own close may have crossed the broker's. It still answers that one. */
    private void awaitCloseOk(Method method) {
        if (method == Method.CHANNEL_CLOSE) {
            output.answer(Method.CHANNEL_CLOSE_OK);
        } else if (method == Method.CHANNEL_CLOSE_OK) {
            siblings.forget(this);
        }
    }

    private void close() {
        abandon();
        channel.close();
    }

    /** The connection is closing, and takes the session's channels with it. */
    void abandon() {
        closed = true;
        content.discard();
    }
}
