package quarry.mqtt;

import java.util.List;
import java.util.Optional;
import quarry.broker.Broker;
import quarry.broker.loop.Loop;
import quarry.net.ClientSocket;
import quarry.net.WebSocketOffer;
import quarry.protocol.Conversation;
import quarry.protocol.Protocol;

/**
 * MQTT on a broker.
 *
 * @param anonymousUser who a client is that names no user
 */
public record Mqtt(Broker broker, Optional<String> anonymousUser, int maxSessionExpirySeconds) implements Protocol {
    public static final WebSocketOffer WEB_SOCKET =
            new WebSocketOffer(List.of("mqtt", "mqttv3.1"), WebSocketOffer.Messages.BINARY);

    @Override
    public Conversation accept(Loop loop, ClientSocket socket) {
        return new Connection(this, loop, socket);
    }
}
