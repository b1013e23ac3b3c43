package quarry.queue;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.Message;

/** What one transaction does to one queue. */
public record TransactionPart(List<Message> messages, List<Settlement> settlements) {
    public TransactionPart() {
        this(new ArrayList<>(), new ArrayList<>());
    }

    /** What a durable queue must not forget of this in a crash. A requeue is what a restart does anyway. */
    public TransactionPart toKeep(QueueSettings settings) {
        return new TransactionPart(messages.stream().filter(settings::persists).toList(), byPosition().settlements);
    }

    /** With only the settlements that remove a message, in the form that any run of the queue can apply. */
    public TransactionPart byPosition() {
        return new TransactionPart(
                messages,
                settlements.stream()
                        .filter(one -> one.outcome() == Outcome.ACCEPTED || one.outcome() == Outcome.REJECTED)
                        .map(one -> new Settlement(
                                Settlement.ANY_EPOCH, Settlement.NO_SUBSCRIBER, one.outcome(), one.positions()))
                        .toList());
    }

    public TransactionPart withEpochs(LongUnaryOperator translation) {
        return new TransactionPart(
                messages,
                settlements.stream()
                        .map(one -> new Settlement(
                                translation.applyAsLong(one.epoch()),
                                one.subscriberId(),
                                one.outcome(),
                                one.positions()))
                        .toList());
    }

    public boolean isByPosition() {
        return settlements.stream().allMatch(one -> one.epoch() == Settlement.ANY_EPOCH);
    }

    /** Whether a full queue refuses this. One that drops its head refuses only moves, which must lose nothing. */
    public boolean mayBeRefusedBy(QueueSettings settings) {
        return !messages.isEmpty()
                && (settings.length().overflow() != QueueSettings.Overflow.DROP_HEAD
                        || messages.get(0).isMoved());
    }

    public boolean isEmpty() {
        return messages.isEmpty() && settlements.isEmpty();
    }

    /** Encodes a part that {@link #toKeep} gave. */
    public byte[] encode() {
        ByteWriter writer = new ByteWriter(
                Integer.BYTES + messages.stream().mapToInt(Message::storedBytes).sum());
        writer.writeInt(messages.size());
        messages.forEach(message -> message.writeTo(writer));
        for (Settlement settlement : settlements) {
            writer.writeBit(settlement.outcome() == Outcome.REJECTED)
                    .writeInt(settlement.positions().size());
            settlement.positions().forEach(writer::writeLong);
        }
        return writer.finish();
    }

    public static TransactionPart decode(byte[] encoded) {
        ByteReader reader = new ByteReader(encoded);
        TransactionPart part = new TransactionPart();
        for (int count = reader.readInt(); count > 0; count--) {
            part.messages.add(Message.readFrom(reader));
        }
        while (reader.remaining() > 0) {
            Outcome outcome = reader.readOctet() == 0 ? Outcome.ACCEPTED : Outcome.REJECTED;
            LongArrayList positions = new LongArrayList();
            for (int count = reader.readInt(); count > 0; count--) {
                positions.add(reader.readLong());
            }
            part.settlements.add(new Settlement(Settlement.ANY_EPOCH, Settlement.NO_SUBSCRIBER, outcome, positions));
        }
        return part;
    }
}
