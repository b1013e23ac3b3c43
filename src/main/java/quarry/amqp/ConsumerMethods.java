package quarry.amqp;

import quarry.amqp.wire.Method;
import quarry.broker.Names;
import quarry.broker.Receiver;
import quarry.broker.Receiver.ConsumerRequest;
import quarry.broker.Receiver.Extent;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.queue.Outcome;
import quarry.queue.Subscriber.Access;
import quarry.queue.Subscriber.Acknowledgement;

/** A channel's {@code basic} methods for receiving and settling. */
final class ConsumerMethods {
    private final AmqpChannel channel;
    private final ChannelOutput output;
    private final Receiver receiver;
    private final TopologyMethods topology;

    ConsumerMethods(AmqpChannel channel, ChannelOutput output, Receiver receiver, TopologyMethods topology) {
        this.channel = channel;
        this.output = output;
        this.receiver = receiver;
        this.topology = topology;
    }

    void qos(ByteReader arguments) {
        long size = Integer.toUnsignedLong(arguments.readInt());
        int count = arguments.readShort();
        boolean global = Flags.readLast(arguments).isSet(0);
        if (size != 0) {
            throw new BrokerException(ReplyCode.NOT_IMPLEMENTED, "prefetch_size!=0 (" + size + ")");
        }
        if (global) {
            receiver.setSharedPrefetch(count);
        } else {
            receiver.setPrefetch(count);
        }
        output.answer(Method.BASIC_QOS_OK);
    }

    void consume(ByteReader arguments) {
        String queue = topology.readQueueName(arguments);
        String given = arguments.readText();
        ShortString tag = ShortString.of(given.isEmpty() ? Names.consumerTag() : given);
        // The first flag is no-local, which RabbitMQ ignores too.
        Flags flags = Flags.read(arguments);
        ConsumerRequest request = new ConsumerRequest(
                tag,
                queue,
                flags.choose(1, Acknowledgement.AUTOMATIC, Acknowledgement.MANUAL),
                flags.choose(2, Access.EXCLUSIVE, Access.SHARED),
                TopologyMethods.readLastTable(arguments));
        channel.await(receiver.consume(request), done -> answerTag(flags.isSet(3), Method.BASIC_CONSUME_OK, tag));
    }

    void cancel(ByteReader arguments) {
        ShortString tag = arguments.readShortString();
        boolean noWait = Flags.readLast(arguments).isSet(0);
        channel.await(receiver.cancel(tag), done -> answerTag(noWait, Method.BASIC_CANCEL_OK, tag));
    }

    private void answerTag(boolean noWait, Method method, ShortString tag) {
        output.answerUnless(noWait, method, fields -> fields.writeShortString(tag));
    }

    void get(ByteReader arguments) {
        String queue = topology.readQueueName(arguments);
        Acknowledgement acknowledgement =
                Flags.readLast(arguments).choose(0, Acknowledgement.AUTOMATIC, Acknowledgement.MANUAL);
        channel.await(
                receiver.get(queue, acknowledgement),
                found -> found.ifPresentOrElse(
                        output::got, () -> output.answer(Method.BASIC_GET_EMPTY, fields -> fields.writeText(""))));
    }

    void ack(ByteReader arguments) {
        long tag = arguments.readLong();
        receiver.settle(tag, Flags.readLast(arguments).choose(0, Extent.UP_TO, Extent.ONE), Outcome.ACCEPTED);
    }

    void nack(ByteReader arguments) {
        long tag = arguments.readLong();
        Flags flags = Flags.readLast(arguments);
        receiver.settle(
                tag, flags.choose(0, Extent.UP_TO, Extent.ONE), flags.choose(1, Outcome.RETURNED, Outcome.REJECTED));
    }

    void reject(ByteReader arguments) {
        long tag = arguments.readLong();
        receiver.settle(tag, Extent.ONE, Flags.readLast(arguments).choose(0, Outcome.FAILED, Outcome.REJECTED));
    }

    void recover(Method method, ByteReader arguments) {
        if (!Flags.readLast(arguments).isSet(0)) {
            throw new BrokerException(ReplyCode.NOT_IMPLEMENTED, "requeue=false");
        }
        receiver.recover();
        output.answerUnless(method == Method.BASIC_RECOVER_ASYNC, Method.BASIC_RECOVER_OK);
    }
}
