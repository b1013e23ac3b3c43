package quarry.cluster.ratis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedOutputStream;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.message.ByteWriter;

/** Takes an input's first byte to choose one of a member's files, and the rest for its content, or for its name. */
public final class MemberFilesFuzz implements FuzzTarget {
    private enum Place {
        MEMBER,
        ROSTER,
        VOTE,
        SEGMENT_NAME,
        /** Each part is an entry, and gets its length and checksum. The last is appended as it is. */
        OPEN_SEGMENT,
        CLOSED_SEGMENT
    }

    private static final List<Place> PLACES = List.of(Place.values());
    private static final Refusals DAMAGE = Refusals.of(DamageException.class);
    private static final String VOTE = "#note\nterm=3\nvotedFor=a~1f\n";

    private MemberFolder folder;
    private Path current;

    @Override
    public List<byte[]> seeds() {
        return List.of(
                seed(
                        Place.MEMBER,
                        new ByteWriter()
                                .writeText(RaftRecordsFuzz.MEMBER.toString())
                                .finish()),
                seed(Place.ROSTER, RaftRecordsFuzz.ROSTER.encode()),
                seed(Place.ROSTER, new byte[0]),
                seed(Place.VOTE, VOTE.getBytes(UTF_8)),
                seed(Place.VOTE, "term=\\u12".getBytes(UTF_8)),
                seed(Place.SEGMENT_NAME, "log_inprogress_2".getBytes(UTF_8)),
                seed(Place.SEGMENT_NAME, "log_2-99999999999999999999".getBytes(UTF_8)),
                seed(Place.OPEN_SEGMENT, "one~~two~~\11torn\0\0".getBytes(UTF_8)),
                seed(Place.CLOSED_SEGMENT, "one~~two~~".getBytes(UTF_8)));
    }

    private static byte[] seed(Place place, byte[] content) {
        return new ByteWriter()
                .writeOctet(PLACES.indexOf(place))
                .writeBytes(content)
                .finish();
    }

    @Override
    public void start() throws IOException {
        folder = new MemberFolder(Files.createTempDirectory("member"));
        LogFiles log = folder.logOf(0);
        current = Files.createDirectories(
                log.root().resolve(log.groupId().getUuid().toString()).resolve("current"));
    }

    @Override
    public void accept(byte[] input) throws Exception {
        if (input.length == 0) {
            return;
        }
        byte[] content = Arrays.copyOfRange(input, 1, input.length);
        switch (PLACES.get((input[0] & 0xFF) % PLACES.size())) {
            case MEMBER -> {
                writeChecked("member", content);
                DAMAGE.run(() -> folder.ownId("a"));
            }
            case ROSTER -> DAMAGE.roundTrip(content, this::readRoster, Roster::encode);
            case VOTE -> {
                Files.write(current.resolve("raft-meta"), content);
                var record = ReplicaRecord.startingAt(Mark.founding(List.of(RaftRecordsFuzz.MEMBER)));
                DAMAGE.run(() -> folder.logOf(0).verify(record.in(ReplicaRecord.Condition.WHOLE)));
            }
            case SEGMENT_NAME ->
                Segment.of(new File(current.toFile(), new String(content, UTF_8).replaceAll("[^\\w-]", "")));
            case OPEN_SEGMENT -> readSegment("log_inprogress_2", FuzzTarget.parts(content));
            case CLOSED_SEGMENT -> readSegment("log_2-3", FuzzTarget.parts(content));
        }
    }

    private Roster readRoster(byte[] content) throws IOException {
        writeChecked("roster", content);
        return folder.roster();
    }

    private void writeChecked(String name, byte[] content) throws IOException {
        int checksum = MemberFolder.checksum(ByteBuffer.wrap(content));
        Files.write(
                folder.path.resolve("raft").resolve(name),
                new ByteWriter().writeInt(checksum).writeBytes(content).finish());
    }

    /** No whole entry is dropped, and a second look finds the same. */
    private void readSegment(String name, List<byte[]> parts) throws Exception {
        ByteWriter bytes = new ByteWriter().writeBytes("RaftLog1".getBytes(UTF_8));
        for (byte[] entry : parts.subList(0, parts.size() - 1)) {
            byte[] sized = new byte[CodedOutputStream.computeByteArraySizeNoTag(entry)];
            CodedOutputStream.newInstance(sized).writeByteArrayNoTag(entry);
            bytes.writeBytes(sized).writeInt(MemberFolder.checksum(ByteBuffer.wrap(sized)));
        }
        Path file = Files.write(
                folder.path.resolve(name),
                bytes.writeBytes(parts.get(parts.size() - 1)).finish());
        Segment segment = Segment.of(file.toFile()).orElseThrow();
        Optional<Long> entries = DAMAGE.read(segment::verify);
        if (entries.isPresent()) {
            assertThat(entries.get()).isGreaterThanOrEqualTo(parts.size() - 1).isEqualTo(segment.verify());
        }
    }
}
