package quarry.perf.client;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import quarry.message.ReadBuffer;

/** Moves bytes through a non-blocking socket, as they are or under TLS. */
interface Pipe {
    /** Appends what has arrived, and returns whether the broker may send more. */
    boolean read(ByteBuffer scratch, ReadBuffer frames) throws IOException;

    /** Takes as much as it can, and returns whether the socket has all that was taken so far. */
    boolean write(ByteBuffer bytes) throws IOException;

    record Plain(SocketChannel socket) implements Pipe {
        @Override
        public boolean read(ByteBuffer scratch, ReadBuffer frames) throws IOException {
            boolean open = socket.read(scratch.clear()) >= 0;
            frames.append(scratch.flip());
            return open;
        }

        @Override
        public boolean write(ByteBuffer bytes) throws IOException {
            socket.write(bytes);
            return true;
        }
    }
}
