package quarry.protocol;

import quarry.broker.Broker;
import quarry.broker.memory.ClientMemory.Reservation;
import quarry.broker.memory.SpareBuffers;
import quarry.message.ByteWriter;
import quarry.message.ReadBuffer;
import quarry.net.ClientSocket;

/**
 * The memory of one connection's bytes. What waits for the client is reserved, and can be revoked. What is merely spare is
 * kept while there is room, and a connection that finds none reads in small pieces.
 */
final class Footprint {
    /** Less than this is a part of what any connection costs. */
    private static final int FREE_BYTES = 2048;

    private static final int MIN_READ_BYTES = 8 * 1024;

    /** A buffer holds a read and the unfinished frame before it, with room to grow. */
    private static final int BUFFER_PER_READ = 3;

    private static final int MAX_SPARE_BYTES = BUFFER_PER_READ * ClientSocket.MAX_READ_BYTES;

    final Reservation incoming;
    final Reservation outgoing;

    private final SpareBuffers spare;
    private final ClientSocket socket;
    private int spareInputBytes;
    private int spareOutputBytes;
    private long assembledBytes;
    private boolean ended;

    Footprint(Broker broker, Conversation owner, ClientSocket socket) {
        this.spare = broker.spareBuffers();
        this.socket = socket;
        this.incoming = broker.clientMemory().reserve(owner.loop::execute, owner::holdsTooMuch);
        this.outgoing = broker.clientMemory().reserve(owner.loop::execute, owner::readsTooLittle);
    }

    int readBytes() {
        return Math.max(MIN_READ_BYTES, spareInputBytes / BUFFER_PER_READ);
    }

    void assemble(int changeBytes) {
        assembledBytes += changeBytes;
        if (changeBytes > 0 && assembledBytes > incoming.bytes() + ClientSocket.MAX_READ_BYTES) {
            incoming.resize(assembledBytes);
            incoming.check();
        }
    }

    /** Room is taken ahead of the next read, since many sockets may be read before any of them gets here again. */
    void afterRead(ReadBuffer input) {
        spareInputBytes = keep(spareInputBytes, input.capacityBytes(), 4L * input.capacityBytes());
        boolean isMostlyEmpty = input.capacityBytes() > 2 * input.bufferedBytes();
        if (isMostlyEmpty && input.capacityBytes() > Math.max(spareInputBytes, FREE_BYTES)) {
            input.shrink();
        }
        socket.limitReadsTo(readBytes());
        reserve(
                incoming,
                assembledBytes + socket.gatheredBytes() + Math.max(0, input.capacityBytes() - spareInputBytes));
    }

    void afterTurn(ByteWriter output) {
        int capacity = output.array().length;
        spareOutputBytes = keep(spareOutputBytes, capacity, capacity);
        if (capacity > Math.max(spareOutputBytes, FREE_BYTES)) {
            output.shrink();
        }
    }

    private int keep(int keptBytes, int capacity, long wantedBytes) {
        return spare.exchange(
                keptBytes, ended || capacity <= FREE_BYTES ? 0 : (int) Math.min(wantedBytes, MAX_SPARE_BYTES));
    }

    void setUnsent(long bytes) {
        reserve(outgoing, bytes);
    }

    private void reserve(Reservation reservation, long bytes) {
        reservation.resize(ended || bytes <= FREE_BYTES ? 0 : bytes);
    }

    void end() {
        ended = true;
        spareInputBytes = spare.exchange(spareInputBytes, 0);
        spareOutputBytes = spare.exchange(spareOutputBytes, 0);
        incoming.resize(0);
        outgoing.resize(0);
    }
}
