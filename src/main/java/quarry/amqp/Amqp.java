package quarry.amqp;

import quarry.broker.Broker;
import quarry.broker.loop.Loop;
import quarry.net.ClientSocket;
import quarry.protocol.Conversation;
import quarry.protocol.Protocol;

/** AMQP 0-9-1 on a broker. */
public final class Amqp implements Protocol {
    private final Broker broker;

    public Amqp(Broker broker) {
        this.broker = broker;
    }

    @Override
    public Conversation accept(Loop loop, ClientSocket socket) {
        return new Connection(broker, loop, socket);
    }
}
