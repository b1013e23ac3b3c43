package quarry.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static quarry.Seeds.bytes;
import static quarry.Seeds.oneOf;

import java.util.EnumMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import quarry.Seeds;

class MessageTest {
    @Test
    void anEditGivesTheBytesOfAMessageThatWasPublishedThatWay() {
        Seeds.check(300, random -> {
            Parts parts = new Parts(random);
            Message message = parts.assemble();
            for (int i = 0; i < 10; i++) {
                message = edit(random, message, parts);

                assertThat(message.bytes()).isEqualTo(parts.assemble().bytes());
                assertThat(message.body()).isEqualTo(parts.body);
                assertThat(message.exchange()).isEqualTo(parts.exchange);
                assertThat(message.routingKey()).isEqualTo(parts.routingKey);
                assertThat(message.priority()).isEqualTo(parts.octet(Property.PRIORITY));
                assertThat(message.isPersistent()).isEqualTo(parts.octet(Property.DELIVERY_MODE) == 2);
                for (Property property : Property.values()) {
                    assertThat(message.encoded(property))
                            .isEqualTo(parts.properties.getOrDefault(property, new byte[0]));
                }
            }
        });
    }

    private static Message edit(Random random, Message message, Parts parts) {
        switch (random.nextInt(4)) {
            case 0 -> {
                parts.exchange = text(random);
                parts.routingKey = text(random);
                return message.withAddress(parts.exchange, parts.routingKey);
            }
            case 1 -> {
                Property property = oneOf(random, Property.values());
                parts.properties.remove(property);
                return message.without(property);
            }
            case 2 -> {
                return message.withHeaders(parts.draw(random, Property.HEADERS).readTable());
            }
            default -> {
                Property property = oneOf(random, Property.CONTENT_TYPE, Property.EXPIRATION, Property.CLUSTER_ID);
                return message.withText(property, parts.draw(random, property).readShortString());
            }
        }
    }

    @Test
    void aStoredMessageComesBackTheSame() {
        Seeds.check(300, random -> {
            Message published = new Parts(random).assemble();
            Message message =
                    random.nextBoolean() ? published.deadLetteredAt(5) : published.receivedAt(random.nextLong());
            ByteWriter stored = new ByteWriter();
            message.writeTo(stored);

            assertThat(stored.size()).isEqualTo(message.storedBytes());
            Message read = Message.readFrom(new ByteReader(stored.finish()));
            assertThat(read.bytes()).isEqualTo(message.bytes());
            assertThat(read.bodyOffset()).isEqualTo(message.bodyOffset());
            assertThat(read.receivedAtMillis()).isEqualTo(message.receivedAtMillis());
            assertThat(read.isDeadLettered()).isEqualTo(message.isDeadLettered());
        });
    }

    @Test
    void damagedPropertiesAreEitherRefusedOrReadableThroughout() {
        Seeds.check(3000, random -> {
            Message intact = new Parts(random).assemble();
            byte[] damaged = RandomFields.damage(random, intact.bytes());
            int bodyOffset = Math.min(intact.bodyOffset(), damaged.length);
            Throwable refusal = catchThrowable(() -> new Message(damaged, bodyOffset, 0));
            if (refusal == null) {
                Message message = new Message(damaged, bodyOffset, 0);
                assertThat(message.withHeaders(message.headers().sorted()).body())
                        .isEqualTo(message.body());
            } else {
                assertThat(refusal).isInstanceOf(BrokerException.class);
            }
        });
    }

    private static ShortString text(Random random) {
        byte[] text = bytes(random, oneOf(random, 5, ShortString.MAX_BYTES));
        return new ShortString(text, 0, text.length);
    }

    private static final class Parts {
        final Map<Property, byte[]> properties = new EnumMap<>(Property.class);
        final byte[] body;
        ShortString exchange;
        ShortString routingKey;

        Parts(Random random) {
            exchange = text(random);
            routingKey = text(random);
            body = bytes(random, 20);
            for (Property property : Property.values()) {
                if (random.nextBoolean()) {
                    draw(random, property);
                }
            }
        }

        /** Gives a property a new value, and returns its encoding. */
        ByteReader draw(Random random, Property property) {
            ByteWriter value = new ByteWriter();
            switch (property) {
                case HEADERS -> value.writeLongString(RandomFields.entries(random, 2));
                case DELIVERY_MODE, PRIORITY -> value.writeOctet(oneOf(random, 0, 1, 2, 255));
                case TIMESTAMP -> value.writeLong(random.nextLong());
                default -> value.writeShortString(text(random));
            }
            properties.put(property, value.finish());
            return new ByteReader(properties.get(property));
        }

        int octet(Property property) {
            return properties.getOrDefault(property, new byte[1])[0] & 0xFF;
        }

        Message assemble() {
            ByteWriter bytes = new ByteWriter().writeShortString(exchange).writeShortString(routingKey);
            bytes.writeShort(
                    properties.keySet().stream().mapToInt(Property::flag).sum());
            properties.values().forEach(bytes::writeBytes);
            int bodyOffset = bytes.size();
            return new Message(bytes.writeBytes(body).finish(), bodyOffset, 0);
        }
    }
}
