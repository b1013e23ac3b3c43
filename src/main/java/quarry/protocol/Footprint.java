package quarry.protocol;

import quarry.broker.Broker;
import quarry.broker.ClientMemory.Reservation;
import quarry.broker.SpareBuffers;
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

    /** More than ordinary reads and turns make a buffer take. */
    private static final int MAX_SPARE_BYTES = 1024 * 1024;

    final Reservation incoming;
    final Reservation outgoing;

    private final SpareBuffers spare;
    private final ClientSocket socket;
    private int spareInputBytes;
    private int spareOutputBytes;
    private int readBytes = ClientSocket.MAX_READ_BYTES;
    private long assembledBytes;
    private boolean ended;

    Footprint(Broker broker, Conversation owner, ClientSocket socket) {
        this.spare = broker.spareBuffers();
        this.socket = socket;
        this.incoming = broker.clientMemory().reserve(owner.loop::execute, owner::holdsTooMuch);
        this.outgoing = broker.clientMemory().reserve(owner.loop::execute, owner::readsTooLittle);
    }

    int readBytes() {
        return readBytes;
    }

    void assemble(int changeBytes) {
        assembledBytes += changeBytes;
        if (changeBytes > 0 && assembledBytes > incoming.bytes() + ClientSocket.MAX_READ_BYTES) {
            incoming.resize(assembledBytes);
            incoming.check();
        }
    }

    void afterRead(ReadBuffer input) {
        boolean isMostlySpare = input.capacityBytes() > 2 * input.bufferedBytes();
        spareInputBytes = keep(spareInputBytes, isMostlySpare ? input.capacityBytes() : 0);
        if (isMostlySpare && spareInputBytes == 0 && input.capacityBytes() > FREE_BYTES) {
            input.shrink();
        }
        long affordable = Math.max(MIN_READ_BYTES, spareInputBytes + spare.roomBytes() / 8);
        readBytes = (int) Math.min(affordable, ClientSocket.MAX_READ_BYTES);
        socket.limitReadsTo(readBytes);
        reserve(incoming, assembledBytes + socket.gatheredBytes() + input.capacityBytes() - spareInputBytes);
    }

    void afterTurn(ByteWriter output) {
        spareOutputBytes = keep(spareOutputBytes, output.array().length);
        if (spareOutputBytes == 0 && output.array().length > FREE_BYTES) {
            output.shrink();
        }
    }

    private int keep(int keptBytes, int wantedBytes) {
        return spare.exchange(
                keptBytes, ended || wantedBytes <= FREE_BYTES || wantedBytes > MAX_SPARE_BYTES ? 0 : wantedBytes);
    }

    void setUnsent(long bytes) {
        reserve(outgoing, bytes);
    }

    private void reserve(Reservation reservation, long bytes) {
        reservation.resize(ended || bytes <= FREE_BYTES ? 0 : bytes);
    }

    void end() {
        ended = true;
        spareInputBytes = keep(spareInputBytes, 0);
        spareOutputBytes = keep(spareOutputBytes, 0);
        incoming.resize(0);
        outgoing.resize(0);
    }
}
