package quarry.net;

import java.util.List;

/** How a protocol is carried over WebSocket. What a client sends is taken as bytes, in either kind of message. */
public record WebSocketOffer(List<String> subprotocols, Messages messages) {
    /** What the broker sends. */
    public enum Messages {
        BINARY,
        /** Binary only where the bytes are not UTF-8. */
        TEXT
    }
}
