package quarry.amqp;

import java.util.EnumSet;
import java.util.Set;
import quarry.amqp.wire.Method;
import quarry.broker.Declarations;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.FieldTable;
import quarry.message.ReplyCode;
import quarry.message.ShortString;
import quarry.topology.BindingDefinition;
import quarry.topology.BindingDefinition.Target;
import quarry.topology.DeleteCondition;
import quarry.topology.Durability;
import quarry.topology.ExchangeDefinition;
import quarry.topology.ExchangeDefinition.Visibility;
import quarry.topology.Lifetime;
import quarry.topology.QueueDefinition;
import quarry.topology.QueueDefinition.Ownership;

/** A channel's {@code exchange} and {@code queue} methods. */
final class TopologyMethods {
    private final AmqpChannel channel;
    private final ChannelOutput output;
    private final Declarations declarations;

    /** What an empty queue name stands for. */
    private String lastQueue = "";

    TopologyMethods(AmqpChannel channel, ChannelOutput output, Declarations declarations) {
        this.channel = channel;
        this.output = output;
        this.declarations = declarations;
    }

    /** Reads a method's first name, which follows a field that is no longer used. */
    private static String readFirstName(ByteReader arguments) {
        arguments.readShort();
        return arguments.readText();
    }

    /** Like RabbitMQ, drops the line breaks that a name picks up when it is read from a file. */
    private static String cleaned(String name) {
        return name.replace("\r", "").replace("\n", "");
    }

    static FieldTable readLastTable(ByteReader arguments) {
        FieldTable table = arguments.readTable();
        arguments.expectEnd();
        return table;
    }

    String readQueueName(ByteReader arguments) {
        return orLastQueue(readFirstName(arguments));
    }

    private String orLastQueue(String name) {
        if (name.isEmpty() && lastQueue.isEmpty()) {
            throw new BrokerException(ReplyCode.NOT_FOUND, "no previously declared queue");
        }
        return name.isEmpty() ? lastQueue : name;
    }

    void declareExchange(ByteReader arguments) {
        String name = cleaned(readFirstName(arguments));
        String type = arguments.readText();
        Flags flags = Flags.read(arguments);
        FieldTable table = readLastTable(arguments);
        boolean passive = flags.isSet(0);
        Runnable answer = () -> output.answerUnless(flags.isSet(4), Method.EXCHANGE_DECLARE_OK);
        if (passive) {
            declarations.checkExchangeExists(name);
            answer.run();
            return;
        }
        ExchangeDefinition definition = new ExchangeDefinition(
                name,
                type,
                flags.choose(1, Durability.DURABLE, Durability.TRANSIENT),
                flags.choose(2, Lifetime.AUTO_DELETE, Lifetime.UNTIL_DELETED),
                flags.choose(3, Visibility.INTERNAL, Visibility.PUBLIC),
                table);
        channel.await(declarations.declareExchange(definition), done -> answer.run());
    }

    void deleteExchange(ByteReader arguments) {
        String name = cleaned(readFirstName(arguments));
        Flags flags = Flags.readLast(arguments);
        channel.await(
                declarations.deleteExchange(name, flags.choose(0, Set.of(DeleteCondition.IF_UNUSED), Set.of())),
                done -> output.answerUnless(flags.isSet(1), Method.EXCHANGE_DELETE_OK));
    }

    void bindExchange(ByteReader arguments) {
        BindingRequest request = readExchangeBinding(arguments);
        channel.await(
                declarations.bind(request.binding),
                done -> output.answerUnless(request.noWait, Method.EXCHANGE_BIND_OK));
    }

    void unbindExchange(ByteReader arguments) {
        BindingRequest request = readExchangeBinding(arguments);
        channel.await(
                declarations.unbind(request.binding),
                done -> output.answerUnless(request.noWait, Method.EXCHANGE_UNBIND_OK));
    }

    private record BindingRequest(BindingDefinition binding, boolean noWait) {}

    private static BindingRequest readExchangeBinding(ByteReader arguments) {
        String destination = cleaned(readFirstName(arguments));
        String source = cleaned(arguments.readText());
        ShortString key = arguments.readShortString();
        boolean noWait = Flags.read(arguments).isSet(0);
        return new BindingRequest(
                new BindingDefinition(source, Target.EXCHANGE, destination, key, readLastTable(arguments)), noWait);
    }

    void declareQueue(ByteReader arguments) {
        String name = cleaned(readFirstName(arguments));
        Flags flags = Flags.read(arguments);
        boolean passive = flags.isSet(0);
        QueueDefinition definition = new QueueDefinition(
                name,
                flags.choose(1, Durability.DURABLE, Durability.TRANSIENT),
                flags.choose(3, Lifetime.AUTO_DELETE, Lifetime.UNTIL_DELETED),
                flags.choose(2, Ownership.EXCLUSIVE, Ownership.SHARED),
                readLastTable(arguments));
        channel.await(passive ? declarations.inspectQueue(name) : declarations.declareQueue(definition), queue -> {
            lastQueue = queue.name();
            output.answerUnless(
                    flags.isSet(4),
                    Method.QUEUE_DECLARE_OK,
                    fields -> fields.writeText(queue.name())
                            .writeInt(ChannelOutput.count(queue.messages()))
                            .writeInt(queue.consumers()));
        });
    }

    void bindQueue(ByteReader arguments) {
        BindingRequest request = readQueueBinding(Method.QUEUE_BIND, arguments);
        channel.await(
                declarations.bind(request.binding), done -> output.answerUnless(request.noWait, Method.QUEUE_BIND_OK));
    }

    void unbindQueue(ByteReader arguments) {
        BindingRequest request = readQueueBinding(Method.QUEUE_UNBIND, arguments);
        channel.await(declarations.unbind(request.binding), done -> output.answer(Method.QUEUE_UNBIND_OK));
    }

    private BindingRequest readQueueBinding(Method method, ByteReader arguments) {
        String given = cleaned(readFirstName(arguments));
        String queue = orLastQueue(given);
        String source = cleaned(arguments.readText());
        ShortString key = arguments.readShortString();
        if (given.isEmpty() && key.length() == 0) {
            key = ShortString.of(queue);
        }
        // The specification forgot no-wait in queue.unbind.
        boolean noWait = method == Method.QUEUE_BIND && Flags.read(arguments).isSet(0);
        return new BindingRequest(
                new BindingDefinition(source, Target.QUEUE, queue, key, readLastTable(arguments)), noWait);
    }

    void purgeQueue(ByteReader arguments) {
        String name = readQueueName(arguments);
        boolean noWait = Flags.readLast(arguments).isSet(0);
        channel.await(declarations.purgeQueue(name), count -> answerCount(noWait, Method.QUEUE_PURGE_OK, count));
    }

    void deleteQueue(ByteReader arguments) {
        String name = cleaned(readQueueName(arguments));
        Flags flags = Flags.readLast(arguments);
        Set<DeleteCondition> conditions = EnumSet.noneOf(DeleteCondition.class);
        if (flags.isSet(0)) {
            conditions.add(DeleteCondition.IF_UNUSED);
        }
        if (flags.isSet(1)) {
            conditions.add(DeleteCondition.IF_EMPTY);
        }
        channel.await(
                declarations.deleteQueue(name, conditions),
                count -> answerCount(flags.isSet(2), Method.QUEUE_DELETE_OK, count));
    }

    private void answerCount(boolean noWait, Method method, long count) {
        output.answerUnless(noWait, method, fields -> fields.writeInt(ChannelOutput.count(count)));
    }
}
