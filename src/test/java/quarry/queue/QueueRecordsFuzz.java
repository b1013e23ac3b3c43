package quarry.queue;

import static org.assertj.core.api.Assertions.assertThat;

import it.unimi.dsi.fastutil.longs.LongList;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.message.BrokerException;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.Messages;
import quarry.store.Batch;
import quarry.store.StoreException;

/**
 * Reads a stored queue in which one value, chosen by the input's first byte, is replaced by the rest. That is also read
 * as a part of a transaction.
 */
public final class QueueRecordsFuzz implements FuzzTarget {
    private static final Refusals REFUSALS = Refusals.of(BrokerException.class, StoreException.class);
    private static final QueueIdentity QUEUE = new QueueIdentity(1, 7, true, "the queue");
    private static final QueueSettings SETTINGS = QueueSettings.resolve(
            QueueType.CLASSIC, Messages.table("x-max-priority", 2), FieldTable.EMPTY, FieldTable.EMPTY);

    private final Rig rig = new Rig(new Random(1), SETTINGS, true);
    private final List<Map.Entry<byte[], byte[]>> records = new ArrayList<>();

    public QueueRecordsFuzz() {
        Publication publication = new Publication(Publication.Origin.CLIENT);
        for (int id = 0; id < 4; id++) {
            publication.add(new Sent(id, rig.nowMillis, true, id % 2, 4, 9000L, "key", 5).message());
        }
        rig.run(() -> rig.core.publish(publication));
        rig.rest();
        QueueContext context = context();
        Message message = Sent.plain(9, true).message();
        Postponed postponed = new Postponed(context, null, null);
        postponed.add(message, Note.REPEATED, 2 * rig.nowMillis);
        postponed.flush();
        Deduplication seen = new Deduplication(context);
        seen.remember(ByteBuffer.wrap(new byte[1]), message);
        seen.flush();
        Chunk noted = new Chunk(0, 5, true, 1);
        noted.setNote(noted.append(message), Note.REPEATED);
        new ChunkRecords(context.storage, 0).write(noted);
        rig.store.write(context.storage.changes());
        rig.store
                .familiesInUse()
                .forEach(family -> records.addAll(rig.store.entries(family).entrySet()));
    }

    private QueueContext context() {
        return new QueueContext(QUEUE, SETTINGS, rig, rig.nowMillis, 1);
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (int i = 0; i < records.size(); i++) {
            ByteWriter seed =
                    new ByteWriter().writeOctet(i).writeBytes(records.get(i).getValue());
            seeds.add(Arrays.copyOf(seed.array(), seed.size()));
            seeds.add(seed.writeInt(1).finish());
        }
        var settlement = new Settlement(0, 0, Outcome.REJECTED, LongList.of(3, 4));
        byte[] part = new TransactionPart(List.of(Messages.withKey("k")), List.of(settlement)).encode();
        seeds.add(new ByteWriter().writeOctet(0).writeBytes(part).finish());
        // A message whose body would start beyond its end.
        seeds.add(new ByteWriter()
                .writeOctet(0)
                .writeInt(1)
                .writeLong(0)
                .writeOctet(0)
                .writeInt(9)
                .writeInt(0)
                .finish());
        return seeds;
    }

    @Override
    public void accept(byte[] input) throws Exception {
        if (input.length == 0) {
            return;
        }
        byte[] value = Arrays.copyOfRange(input, 1, input.length);
        REFUSALS.roundTrip(value, TransactionPart::decode, TransactionPart::encode);
        Map.Entry<byte[], byte[]> record = records.get((input[0] & 0xFF) % records.size());
        byte[] sound = record.setValue(value);
        try {
            REFUSALS.run(() -> new QueueCore(QUEUE, SETTINGS, rig, rig.nowMillis).recover(rig.store));
            REFUSALS.run(() -> Recount.of(QUEUE, QueueType.CLASSIC, rig.store, new Batch()));
            REFUSALS.run(this::readPostponed);
        } finally {
            record.setValue(sound);
        }
    }

    private void readPostponed() {
        Postponed postponed = new Postponed(context(), null, null);
        postponed.recover(rig.store);
        assertThat(postponed.view(Place.startOf(Place.POSTPONED)).apply(rig.store))
                .isNotNull();
    }
}
