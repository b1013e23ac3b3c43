package quarry.message;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import quarry.definitions.FieldJson;
import quarry.fuzz.FuzzTarget;

/** Reads an input as a field table, a message's head and an expiration. What is taken must be readable throughout. */
public final class MessageFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        var seeds = new ArrayList<>(FuzzTarget.texts("60000", "-1", "12ab"));
        var random = new Random(1);
        for (int i = 0; i < 8; i++) {
            byte[] entries = RandomFields.entries(random, 3);
            seeds.add(entries);
            seeds.add(Messages.withKey("key")
                    .withHeaders(FieldTable.parse(entries))
                    .withText(Property.EXPIRATION, ShortString.of("5"))
                    .bytes());
        }
        return seeds;
    }

    @Override
    public void accept(byte[] input) {
        acceptTable(input);
        acceptMessage(input);
        try {
            long millis = TimeToLive.parse(new ShortString(input, 0, Math.min(input.length, ShortString.MAX_BYTES)));
            assertThat(millis).isBetween(0L, TimeToLive.MAX_MILLIS);
        } catch (BrokerException refused) {
            // As it should be.
        }
    }

    private static void acceptTable(byte[] input) {
        FieldTable table;
        try {
            table = FieldTable.parse(input);
        } catch (BrokerException refused) {
            return;
        }
        assertThat(FieldTable.of(table.entries())).isEqualTo(table);
        assertThat(table.sorted().toString()).hasSameSizeAs(table.toString());
        assertThat(FieldJson.toJson(table).size())
                .isLessThanOrEqualTo(table.entries().size());
        for (FieldTable.Entry entry : table.entries()) {
            FieldValue first = table.get(entry.name());
            if (first.isEquivalentTo(entry.value())) {
                assertThat(first.equivalenceHash()).isEqualTo(entry.value().equivalenceHash());
            }
        }
    }

    private static void acceptMessage(byte[] input) {
        Message message;
        try {
            message = new Message(input, input.length, 0);
        } catch (BrokerException refused) {
            return;
        }
        assertThat(FieldJson.toJson(PropertyTable.of(message)).has("headers")).isEqualTo(message.has(Property.HEADERS));
        FieldTable headers = message.headers().with("added", FieldValue.of(1));
        Message changed = message.withHeaders(headers)
                .without(Property.EXPIRATION)
                .withAddress(/* exchange= */ message.routingKey(), /* routingKey= */ message.exchange());
        assertThat(changed.headers()).isEqualTo(headers);
        assertThat(changed.encoded(Property.USER_ID)).isEqualTo(message.encoded(Property.USER_ID));
        ByteWriter stored = new ByteWriter();
        message.writeTo(stored);
        assertThat(Message.readFrom(new ByteReader(stored.finish())).bytes()).isEqualTo(input);
    }
}
