package quarry.queue;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import quarry.message.BigEndian;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.Message;
import quarry.store.Batch;
import quarry.store.Family;
import quarry.store.StoreException;
import quarry.store.StoreReader;

/**
 * How one lane's chunks are stored. A chunk's messages are written once. A small <em>ledger</em>, whose key comes just
 * before theirs, is added only while there is something to say about them, such as which are settled.
 *
 * <pre>
 * messages: slots present (64 bits) | each message
 * ledger:   slots unsettled (64 bits) | time in the expiry index (64) | for each such slot, if any has one, a note (32)
 * </pre>
 */
final class ChunkRecords {
    private static final int LEDGER = 0;
    private static final int MESSAGES = 1;
    private static final int NUMBER_OFFSET = QueueStorage.PREFIX_BYTES + Short.BYTES;

    /** Every stored chunk with a number below {@code end}, from where the read began. */
    record Page(List<Chunk> chunks, long end) {}

    private final QueueStorage storage;
    private final int lane;

    /** Read by the store's threads too. While it is false, reads can skip the spill family. */
    private volatile boolean hasSpilled;

    private long changedBelow;

    ChunkRecords(QueueStorage storage, int lane) {
        this.storage = storage;
        this.lane = lane;
    }

    void write(Chunk chunk) {
        int size = Long.BYTES;
        for (long slots = chunk.unsettled; slots != 0; slots &= slots - 1) {
            size += chunk.message(Chunk.firstOf(slots)).storedBytes();
        }
        ByteWriter value = new ByteWriter(size).writeLong(chunk.unsettled);
        for (long slots = chunk.unsettled; slots != 0; slots &= slots - 1) {
            chunk.message(Chunk.firstOf(slots)).writeTo(value);
        }
        if (!chunk.persistent) {
            hasSpilled = true;
        }
        if (chunk.hasNotes() || chunk.expires) {
            writeLedger(chunk);
        }
        changesTo(chunk.number).put(family(chunk), key(chunk.number, MESSAGES), value.finish());
        chunk.stored = true;
    }

    void writeLedger(Chunk chunk) {
        ByteWriter value = new ByteWriter().writeLong(chunk.unsettled).writeLong(chunk.indexedAtMillis);
        if (chunk.hasNotes()) {
            for (long slots = chunk.unsettled; slots != 0; slots &= slots - 1) {
                value.writeInt(chunk.note(Chunk.firstOf(slots)));
            }
        }
        changesTo(chunk.number).put(family(chunk), key(chunk.number, LEDGER), value.finish());
        chunk.hasLedger = true;
    }

    void delete(Chunk chunk) {
        Batch changes = changesTo(chunk.number);
        if (chunk.hasLedger) {
            changes.delete(family(chunk), key(chunk.number, LEDGER));
        }
        changes.delete(family(chunk), key(chunk.number, MESSAGES));
    }

    void deleteRange(long from, long to) {
        for (Family family : families()) {
            changesTo(to - 1).deleteRange(family, key(from, LEDGER), key(to, LEDGER));
        }
    }

    private Batch changesTo(long number) {
        changedBelow = Math.max(changedBelow, number + 1);
        return storage.changes();
    }

    /**
     * For one such read at a time. It waits for a write only if that may change what it finds, so a backlog is read on
     * while the deletions behind it gather.
     */
    void readOn(long from, long to, Consumer<Page> onResult) {
        int maxBytes = storage.readAheadBytes();
        Function<StoreReader, Page> query = reader -> read(reader, from, to, maxBytes);
        if (changedBelow > from) {
            changedBelow = 0;
            storage.read(query, onResult);
        } else {
            storage.readAtOnce(query, onResult);
        }
    }

    /** Reads about {@code maxBytes} of the chunks numbered from {@code from} to before {@code to}. For any thread. */
    Page read(StoreReader reader, long from, long to, int maxBytes) {
        List<Chunk> chunks = new ArrayList<>();
        long end = to;
        for (Family family : families()) {
            Scan scan = new Scan(family == Family.CHUNKS, chunks, maxBytes, end);
            reader.scan(family, key(from, LEDGER), key(end, LEDGER), scan);
            end = scan.end;
        }
        long covered = end;
        chunks.removeIf(chunk -> chunk.number >= covered);
        chunks.sort(null);
        return new Page(chunks, end);
    }

    private List<Family> families() {
        if (!storage.isDurable()) {
            return List.of(Family.SPILL);
        }
        return hasSpilled ? List.of(Family.CHUNKS, Family.SPILL) : List.of(Family.CHUNKS);
    }

    private static Family family(Chunk chunk) {
        return chunk.persistent ? Family.CHUNKS : Family.SPILL;
    }

    private byte[] key(long number, int part) {
        return storage.key(QueueStorage.Kind.CHUNK)
                .writeShort(lane)
                .writeLong(number)
                .writeOctet(part)
                .finish();
    }

    private final class Scan implements StoreReader.Visitor {
        private final boolean persistent;
        private final List<Chunk> chunks;
        private int remainingBytes;
        private long end;
        private byte @Nullable [] ledger;
        private long ledgerNumber;

        Scan(boolean persistent, List<Chunk> chunks, int maxBytes, long end) {
            this.persistent = persistent;
            this.chunks = chunks;
            this.remainingBytes = maxBytes;
            this.end = end;
        }

        @Override
        public boolean visit(byte[] key, ByteReader value) {
            if (key[key.length - 1] == LEDGER) {
                ledger = value.readRest();
                ledgerNumber = BigEndian.getLong(key, NUMBER_OFFSET);
                return true;
            }
            Chunk chunk = decode(BigEndian.getLong(key, NUMBER_OFFSET), value);
            chunks.add(chunk);
            remainingBytes -= chunk.memoryBytes();
            if (remainingBytes <= 0) {
                end = chunk.number + 1;
            }
            return remainingBytes > 0;
        }

        private Chunk decode(long number, ByteReader messages) {
            long present = messages.readLong();
            Chunk chunk = new Chunk(lane, number, persistent, Long.SIZE - Long.numberOfLeadingZeros(present));
            for (long slots = present; slots != 0; slots &= slots - 1) {
                chunk.put(Chunk.firstOf(slots), Message.readFrom(messages));
            }
            // A salvage may have saved a ledger without its messages.
            if (ledger != null && ledgerNumber == number) {
                applyLedger(chunk, new ByteReader(ledger));
            }
            chunk.stored = true;
            return chunk;
        }
    }

    private static void applyLedger(Chunk chunk, ByteReader ledger) {
        long unsettled = ledger.readLong();
        for (long slots = chunk.unsettled & ~unsettled; slots != 0; slots &= slots - 1) {
            chunk.settle(Chunk.firstOf(slots));
        }
        chunk.ready = chunk.unsettled;
        chunk.hasLedger = true;
        chunk.indexedAtMillis = ledger.readLong();
        chunk.expires = chunk.indexedAtMillis != QueueCore.NEVER;
        for (long slots = unsettled; ledger.remaining() > 0; slots &= slots - 1) {
            if (Chunk.firstOf(slots) >= chunk.size()) {
                throw new StoreException("the ledger of chunk " + chunk.number + " has a note for no message");
            }
            chunk.setNote(Chunk.firstOf(slots), ledger.readInt());
        }
    }
}
