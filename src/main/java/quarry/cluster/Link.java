package quarry.cluster;

import io.netty.channel.EventLoop;

/** Messages to and from one other node, in order, until it closes. It closes when the other side falls silent. */
public interface Link {
    interface Listener {
        /** The listener keeps the array. */
        void received(byte[] message);

        /** Comes once, whoever closed the link. */
        void closed();
    }

    String peer();

    /** The only thread that may use this link, and the one that calls its listener. */
    EventLoop loop();

    /** Nothing is received before this. */
    void listen(Listener listener);

    /** Copies a message and sends it at once. A link has no limit of its own: its users keep count. */
    void send(byte[] bytes, int offset, int length);

    void close();
}
