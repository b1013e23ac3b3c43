package quarry.stomp;

import java.util.List;
import quarry.broker.Broker;
import quarry.broker.loop.Loop;
import quarry.net.ClientSocket;
import quarry.net.WebSocketOffer;
import quarry.protocol.Conversation;
import quarry.protocol.Protocol;

/** STOMP, for one broker. */
public record Stomp(Broker broker) implements Protocol {
    public static final WebSocketOffer WEB_SOCKET =
            new WebSocketOffer(List.of("v12.stomp", "v11.stomp", "v10.stomp"), WebSocketOffer.Messages.TEXT);

    @Override
    public Conversation accept(Loop loop, ClientSocket socket) {
        return new Connection(broker, loop, socket);
    }
}
