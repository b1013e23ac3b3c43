package quarry.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.HashCommon;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.Property;
import quarry.message.ShortString;
import quarry.plugin.Router;

/**
 * Sends each key to one destination, in proportion to the weights that the bindings give as their keys.
 *
 * <p>This is rendezvous hashing: every destination draws a score from the key and its own name, and the best one wins.
 * The result depends on neither the order of the bindings nor a restart, and a change moves only the keys that the
 * added or removed destination wins.
 */
public final class ConsistentHashRouter<D> implements Router<D> {
    private record Member<D>(D destination, long seed, int weight) {}

    private final RouteList<Member<D>> members = new RouteList<>();
    private final @Nullable ToIntFunction<Message> hashedPart;

    /** Destinations are told apart by their {@code toString}, which must be the same after a restart. */
    public ConsistentHashRouter(FieldTable arguments) {
        FieldValue header = arguments.get("hash-header");
        FieldValue property = arguments.get("hash-property");
        if (header != null && property != null) {
            throw BrokerException.preconditionFailed("hash-header and hash-property are mutually exclusive");
        }
        if (header != null) {
            hashedPart = headerHash(ShortString.of(header.toString()));
        } else {
            hashedPart = property == null ? null : propertyHash(property.toString());
        }
    }

    private static ToIntFunction<Message> headerHash(ShortString name) {
        return message -> {
            FieldValue value = message.headers().get(name);
            return value == null ? 0 : value.equivalenceHash();
        };
    }

    private static ToIntFunction<Message> propertyHash(String name) {
        Property property = switch (name) {
            case "correlation_id" -> Property.CORRELATION_ID;
            case "message_id" -> Property.MESSAGE_ID;
            case "timestamp" -> Property.TIMESTAMP;
            default -> throw BrokerException.preconditionFailed("Unsupported property: " + name);
        };
        return message -> Arrays.hashCode(message.encoded(property));
    }

    @Override
    public Route bind(ShortString key, FieldTable arguments, D destination) {
        String weight = key.toString();
        if (!weight.matches("[-+]?\\d{1,9}")) {
            throw BrokerException.preconditionFailed("The binding key must be an integer: <<\"" + weight + "\">>");
        }
        if (Integer.parseInt(weight) < 1) {
            throw BrokerException.preconditionFailed("The binding key must be greater than 0");
        }
        long seed = 0;
        for (byte b : String.valueOf(destination).getBytes(UTF_8)) {
            seed = HashCommon.murmurHash3(seed + b);
        }
        return members.add(new Member<>(destination, seed, Integer.parseInt(weight)));
    }

    @Override
    public boolean ignoresKey() {
        return hashedPart != null;
    }

    @Override
    public void route(ShortString key, Message message, Consumer<D> matches) {
        Draw<D> draw = new Draw<>(hashedPart == null ? key.hashCode() : hashedPart.applyAsInt(message));
        members.forEach(draw);
        if (draw.winner != null) {
            matches.accept(draw.winner);
        }
    }

    @Override
    public boolean routesByKey() {
        return hashedPart == null;
    }

    private static final class Draw<D> implements Consumer<Member<D>> {
        private final long keyHash;
        private double bestScore = Double.NEGATIVE_INFINITY;
        private @Nullable D winner;

        Draw(int keyHash) {
            this.keyHash = HashCommon.murmurHash3((long) keyHash);
        }

        @Override
        public void accept(Member<D> member) {
            double uniform = ((HashCommon.murmurHash3(keyHash ^ member.seed) >>> 11) + 1) * 0x1.0p-53;
            double score = Math.log(uniform) / member.weight;
            if (score > bestScore) {
                bestScore = score;
                winner = member.destination;
            }
        }
    }
}
