package quarry.stomp.wire;

/** The first line of a frame. */
public enum Command {
    CONNECT,
    STOMP,
    SEND,
    SUBSCRIBE,
    UNSUBSCRIBE,
    ACK,
    NACK,
    BEGIN,
    COMMIT,
    ABORT,
    DISCONNECT,
    CONNECTED,
    MESSAGE,
    RECEIPT,
    ERROR;

    static final Vocabulary<Command> ALL = new Vocabulary<>(values());
}
