package quarry.cluster.ratis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import quarry.cluster.ClusterException;
import quarry.cluster.link.Address;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.store.Batch;
import quarry.store.Family;

/** Reads an input as each record that Raft's members store or send each other. */
public final class RaftRecordsFuzz implements FuzzTarget {
    static final MemberId MEMBER = new MemberId("a", "1f");
    static final Roster ROSTER = Roster.founding(
                    "id",
                    List.of(
                            new Roster.Seat(MEMBER, new Address("::1%lo", 1)),
                            new Roster.Seat(new MemberId("b", "2"), new Address("b.example", 25_672))),
                    1)
            .without("c");

    private static final Refusals REFUSALS = Refusals.of(
            BrokerException.class, ClusterException.class, IOException.class, InvalidProtocolBufferException.class);

    @Override
    public List<byte[]> seeds() throws IOException {
        Batch batch = new Batch();
        batch.put(Family.CHUNKS, new byte[] {0, 1, 2}, new byte[200]);
        batch.delete(Family.TRANSACTIONS, new byte[] {0, 1});
        batch.deleteRange(Family.SCHEDULE, new byte[] {0, 1}, new byte[] {0, 2});
        List<MemberId> ids = ROSTER.ids();
        var lead = new Report.Lead(1, 2, ids, ids, 3, 4);
        return List.of(
                BatchCodec.encode(List.of(batch)),
                new Entry(Entry.Kind.ROSTER, 1, 2, ByteString.copyFrom(ROSTER.encode()))
                        .encode()
                        .toByteArray(),
                new Report(MEMBER, Report.Standing.RUNNING, new Address("a", 1), List.of("b"), ROSTER, List.of(lead))
                        .encode(),
                Answer.NO_REPLICA.encode(),
                ReplicaRecord.startingAt(Mark.founding(ids).with(ROSTER)).encode(),
                new byte[0],
                new byte[] {0x0F},
                new byte[] {-1},
                new ByteWriter().writeText("no separator").finish(),
                "[a%b]:1".getBytes(UTF_8));
    }

    @Override
    public void accept(byte[] input) throws Exception {
        REFUSALS.roundTrip(
                input,
                bytes -> BatchCodec.decode(ByteString.copyFrom(bytes)),
                batch -> BatchCodec.encode(List.of(batch)));
        REFUSALS.roundTrip(
                input,
                bytes -> Entry.decode(ByteString.copyFrom(bytes)),
                entry -> entry.encode().toByteArray());
        REFUSALS.roundTrip(input, Report::decode, Report::encode);
        REFUSALS.roundTrip(input, Answer::decode, Answer::encode);
        REFUSALS.roundTrip(input, ReplicaRecord::decode, ReplicaRecord::encode);
        REFUSALS.roundTrip(
                input,
                bytes -> Address.parse(new String(bytes, UTF_8)),
                address -> address.toString().getBytes(UTF_8));
        REFUSALS.run(() -> Operation.of(new ByteReader(input).readOctet()));
    }
}
