package quarry.stomp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quarry.broker.Channel;
import quarry.broker.memory.ClientMemory;
import quarry.message.BrokerException;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.Header;

/** A client's open transactions. It may have several, and a channel only one, so they wait here until their COMMIT. */
final class Transactions {
    /** What a transaction or a step costs the heap beyond the client's bytes. */
    private static final int OVERHEAD_BYTES = 128;

    final class Open {
        private final String name;
        private final List<Runnable> steps = new ArrayList<>();
        private final List<byte[]> receipts = new ArrayList<>();
        private boolean hasSends;
        private long bytes;

        private Open(String name) {
            this.name = name;
            charge(name.length());
        }

        /** The receipt follows the commit, since it says that the message is safe. */
        void addSend(Runnable publish, int messageBytes, byte @Nullable [] receipt) {
            charge(messageBytes + (receipt == null ? 0 : receipt.length));
            steps.add(publish);
            hasSends = true;
            if (receipt != null) {
                receipts.add(receipt);
            }
        }

        void addSettlement(Runnable settlement) {
            charge(0);
            steps.add(settlement);
        }

        private void charge(int contentBytes) {
            long more = (long) contentBytes + OVERHEAD_BYTES;
            if (allBytes + more > Channel.MAX_TRANSACTION_BYTES) {
                throw BrokerException.preconditionFailed(
                        "the open transactions are larger than " + Channel.MAX_TRANSACTION_BYTES + " bytes");
            }
            memory.cover(allBytes + more);
            bytes += more;
            allBytes += more;
        }

        boolean hasSends() {
            return hasSends;
        }

        List<byte[]> receipts() {
            return receipts;
        }

        void run() {
            steps.forEach(Runnable::run);
        }

        void end() {
            open.remove(name);
            allBytes -= bytes;
            memory.resize(allBytes);
        }
    }

    private final ClientMemory.Reservation memory;
    private final Map<String, Open> open = new HashMap<>(0);
    private long allBytes;

    Transactions(ClientMemory.Reservation memory) {
        this.memory = memory;
    }

    /** As on RabbitMQ, one that is open goes on. */
    void begin(Frame frame) {
        open.computeIfAbsent(nameIn(frame), Open::new);
    }

    /** The one that the frame names. */
    Open of(Frame frame) {
        String name = nameIn(frame);
        Open transaction = open.get(name);
        if (transaction == null) {
            throw new Complaint("Bad transaction", "Invalid transaction identifier: \"" + name + "\"");
        }
        return transaction;
    }

    void abortAll() {
        open.clear();
        memory.resize(0);
    }

    private static String nameIn(Frame frame) {
        String name = frame.text(Header.TRANSACTION);
        if (name == null) {
            throw Complaint.missing("Missing transaction", frame, Header.TRANSACTION);
        }
        return name;
    }
}
