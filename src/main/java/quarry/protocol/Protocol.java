package quarry.protocol;

import quarry.broker.loop.Loop;
import quarry.net.ClientSocket;

/** A messaging protocol of one broker. All its ports share it. */
public interface Protocol {
    /** Runs on the socket's loop. */
    Conversation accept(Loop loop, ClientSocket socket);
}
