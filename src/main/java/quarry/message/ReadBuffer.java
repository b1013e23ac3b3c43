package quarry.message;

import java.nio.ByteBuffer;

/** The bytes of a socket that a decoder has yet to take. Appending and shrinking may move them. */
public abstract class ReadBuffer {
    protected byte[] buffer = new byte[0];
    protected int position;
    protected int end;

    /** Takes all that remains of {@code bytes}. */
    public final void append(ByteBuffer bytes) {
        int length = bytes.remaining();
        int kept = end - position;
        if (kept == 0 || length > buffer.length - end) {
            int needed = kept + length;
            // Half as much again, so that a frame that trickles in is not copied for every byte.
            moveTo(needed > buffer.length ? new byte[needed + needed / 2] : buffer);
        }
        bytes.get(buffer, end, length);
        end += length;
    }

    /** Gives back the memory that a burst made this decoder take. */
    public void shrink() {
        moveTo(new byte[end - position]);
    }

    private void moveTo(byte[] target) {
        System.arraycopy(buffer, position, target, 0, end - position);
        buffer = target;
        end -= position;
        position = 0;
    }

    public final int capacityBytes() {
        return buffer.length;
    }

    public final int bufferedBytes() {
        return end - position;
    }
}
