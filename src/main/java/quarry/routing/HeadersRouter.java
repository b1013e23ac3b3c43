package quarry.routing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.FieldType;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.plugin.Router;

/**
 * Matches a message's headers against each binding's arguments. A binding is filed under a header that it cannot match
 * without, so a message is compared with a few candidates instead of all bindings.
 */
public final class HeadersRouter<D> implements Router<D> {
    private static final ShortString MATCH = ShortString.of("x-match");

    /** A header's name and the hash of a value. Zero stands for any value, and at worst adds a candidate. */
    private record Clue(ShortString name, int valueHash) implements Comparable<Clue> {
        static Clue of(FieldTable.Entry header) {
            FieldValue value = header.value();
            return new Clue(header.name(), value.type() == FieldType.VOID ? 0 : value.equivalenceHash());
        }

        @Override
        public int compareTo(Clue other) {
            int order = name.compareTo(other.name);
            return order != 0 ? order : Integer.compare(valueHash, other.valueHash);
        }
    }

    /** Matches when all its conditions hold. A binding for <em>any</em> header is one of these per header. */
    private record Candidate<D>(List<FieldTable.Entry> conditions, D destination) {
        boolean matches(Map<ShortString, FieldValue> headers) {
            for (FieldTable.Entry condition : conditions) {
                FieldValue actual = headers.get(condition.name());
                FieldValue wanted = condition.value();
                if (actual == null || !(wanted.type() == FieldType.VOID || wanted.isEquivalentTo(actual))) {
                    return false;
                }
            }
            return true;
        }
    }

    private final RouteList<D> unconditional = new RouteList<>();
    private final RouteIndex<Clue, Candidate<D>> candidates = new RouteIndex<>();

    @Override
    public Route bind(ShortString key, FieldTable arguments, D destination) {
        String mode = matchMode(arguments);
        List<FieldTable.Entry> conditions = arguments.entries();
        conditions.removeIf(entry -> entry.name().equals(MATCH)
                || (!mode.endsWith("-with-x") && entry.name().toString().startsWith("x-")));
        if (mode.startsWith("all")) {
            return conditions.isEmpty() ? unconditional.add(destination) : add(conditions, destination);
        }
        List<Route> routes = conditions.stream()
                .map(condition -> add(List.of(condition), destination))
                .toList();
        return () -> routes.forEach(Route::remove);
    }

    private Route add(List<FieldTable.Entry> conditions, D destination) {
        Clue rarest = Clue.of(conditions.get(0));
        for (FieldTable.Entry condition : conditions) {
            if (candidates.count(Clue.of(condition)) < candidates.count(rarest)) {
                rarest = Clue.of(condition);
            }
        }
        return candidates.add(rarest, new Candidate<>(conditions, destination));
    }

    private static String matchMode(FieldTable arguments) {
        FieldValue mode = arguments.get(MATCH);
        if (mode == null) {
            return "all";
        }
        if (mode.type() != FieldType.LONGSTR) {
            throw BrokerException.preconditionFailed(
                    "Invalid x-match field type %s (value %s); expected longstr".formatted(mode.type(), mode));
        }
        if (!mode.toString().matches("(all|any)(-with-x)?")) {
            throw BrokerException.preconditionFailed(
                    "Invalid x-match field value <<\"%s\">>; expected all, any, all-with-x, or any-with-x"
                            .formatted(mode));
        }
        return mode.toString();
    }

    @Override
    public boolean ignoresKey() {
        return true;
    }

    @Override
    public void route(ShortString key, Message message, Consumer<D> matches) {
        unconditional.forEach(matches);
        List<FieldTable.Entry> entries = message.headers().entries();
        Map<ShortString, FieldValue> headers = new HashMap<>();
        entries.removeIf(header -> headers.putIfAbsent(header.name(), header.value()) != null);
        Consumer<Candidate<D>> check = candidate -> {
            if (candidate.matches(headers)) {
                matches.accept(candidate.destination);
            }
        };
        for (FieldTable.Entry header : entries) {
            candidates.forEach(Clue.of(header), check);
            candidates.forEach(new Clue(header.name(), 0), check);
        }
    }
}
