package quarry.broker.member;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import quarry.broker.Alarms;
import quarry.broker.Fetched;
import quarry.broker.Question;
import quarry.broker.Survey;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.message.ByteWriter;
import quarry.message.Messages;
import quarry.topology.Change;
import quarry.topology.Origin;

/** Reads an input as the record that its first byte chooses. */
public final class CodecFuzz implements FuzzTarget {
    private static final Refusals REFUSALS = Refusals.of(UncheckedIOException.class);
    private static final List<Class<?>> TYPES = List.of(
            ChangeLog.Entry.class,
            Question.class,
            Peers.News.class,
            Peers.Inquiry.class,
            QueueService.Hello.class,
            Fetched.class);

    @Override
    public List<byte[]> seeds() {
        List<Object> records = new ArrayList<>(CodecTest.QUESTIONS);
        for (Change change : CodecTest.CHANGES) {
            records.add(new ChangeLog.Entry("a", 1, 2, List.of(new ChangeLog.Item(change, Origin.SINGLE_NODE, "u"))));
        }
        var presence = new Presence(
                1, Map.of(1, new Presence.Serving("a", 2, 3)), Set.of(Alarms.Resource.values()), List.of(), false);
        records.add(new Peers.News(presence, 0, null));
        records.add(new Peers.News(null, 1, Survey.Findings.none()));
        records.add(Codec.decode(
                Codec.encode(Map.of("id", 1, "survey", Map.of("subject", "QUEUES"))), Peers.Inquiry.class));
        records.add(new QueueService.Hello(1, 2, 3));
        records.add(new Fetched(1, 2, Messages.withKey("k"), true, 3));
        List<byte[]> seeds = new ArrayList<>(List.of(seed(0, null)));
        for (int type = 0; type < TYPES.size(); type++) {
            for (Object record :
                    records.stream().filter(TYPES.get(type)::isInstance).toList()) {
                seeds.add(seed(type, record));
            }
        }
        return seeds;
    }

    private static byte[] seed(int type, Object record) {
        return new ByteWriter()
                .writeOctet(type)
                .writeBytes(Codec.encode(record))
                .finish();
    }

    @Override
    public void accept(byte[] input) throws Exception {
        if (input.length > 0) {
            Class<?> type = TYPES.get((input[0] & 0xFF) % TYPES.size());
            REFUSALS.run(() -> assertThat(Codec.decode(Arrays.copyOfRange(input, 1, input.length), type))
                    .isNotNull());
        }
    }
}
