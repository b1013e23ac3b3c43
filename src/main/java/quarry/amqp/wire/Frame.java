package quarry.amqp.wire;

/**
 * The layout of a frame.
 *
 * <pre>type (8 bits) | channel (16) | payload size (32) | payload | 0xCE</pre>
 */
public final class Frame {
    public static final int METHOD = 1;
    public static final int HEADER = 2;
    public static final int BODY = 3;
    public static final int HEARTBEAT = 8;

    public static final int PREFIX_BYTES = 7;
    public static final int OVERHEAD_BYTES = PREFIX_BYTES + 1;
    public static final int END = 0xCE;

    /** The frame size that every peer must accept. */
    public static final int MIN_SIZE_BYTES = 4096;

    /** The class of all content. */
    public static final int BASIC_CLASS = 60;

    private Frame() {}

    /** What a client sends first, and what a server answers to a client that sent anything else. */
    public static byte[] protocolHeader() {
        return new byte[] {'A', 'M', 'Q', 'P', 0, 0, 9, 1};
    }
}
