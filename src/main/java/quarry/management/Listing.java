package quarry.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.vertx.core.Future;
import jakarta.ws.rs.core.MediaType;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quarry.management.Download.Piece;
import quarry.topology.NamePattern;

/**
 * A list as RabbitMQ answers it: filtered by {@code name} and {@code use_regex}, ordered by {@code sort} and
 * {@code sort_reverse}, cut by {@code page} and {@code page_size}, and reduced to {@code columns}. All of it happens off
 * the event loops, and JSON is built only for the items that are returned.
 */
final class Listing<T> {
    private static final int DEFAULT_PAGE_SIZE = 100;
    private static final int MAX_PAGE_SIZE = 500;
    private static final int MAX_SEARCHED_FIELDS = 5;

    /** Numbers by size, and before texts. What lacks the field comes first. */
    private static final Comparator<JsonNode> VALUE_ORDER = Comparator.comparing(JsonNode::isTextual)
            .thenComparing(JsonNode::isNumber)
            .thenComparingDouble(JsonNode::doubleValue)
            .thenComparing(value -> value.isNumber() ? "" : value.asText(""));

    private record Keyed<T>(JsonNode key, T item) {}

    private final Call call;
    private final Function<T, ObjectNode> describe;
    private final Map<String, Function<T, JsonNode>> cheapFields = new LinkedHashMap<>();
    private Comparator<T> order = Comparator.comparingInt(item -> 0);
    private Predicate<T> isVisible = item -> true;

    Listing(Call call, Function<T, ObjectNode> describe) {
        this.call = call;
        this.describe = describe;
    }

    /** Of objects that are cheap to describe, ordered by some of their fields. */
    static Listing<ObjectNode> ofObjects(Call call, String... orderedBy) {
        Listing<ObjectNode> listing = new Listing<>(call, Function.identity());
        for (String field : orderedBy) {
            listing.orderedBy(field, json -> json.path(field).asText());
        }
        return listing;
    }

    /** The next field that the list is ordered by, unless {@code sort} says otherwise. */
    Listing<T> orderedBy(String field, Function<T, String> value) {
        cheapFields.put(field, item -> TextNode.valueOf(value.apply(item)));
        order = order.thenComparing(value);
        return this;
    }

    /** Lets {@code sort} have this field without describing every item. */
    Listing<T> sortableBy(String field, ToLongFunction<T> value) {
        cheapFields.put(field, item -> LongNode.valueOf(value.applyAsLong(item)));
        return this;
    }

    /** The others are not even counted. */
    Listing<T> onlyIf(Predicate<T> visible) {
        isVisible = visible;
        return this;
    }

    CompletionStage<Void> answer(Future<? extends Collection<T>> items) {
        return items.compose(found -> send(() -> found)).toCompletionStage();
    }

    /** The supplier is called off the event loops. */
    CompletionStage<Void> answer(Supplier<? extends Collection<T>> items) {
        return send(items).toCompletionStage();
    }

    private Future<Void> send(Supplier<? extends Collection<T>> items) {
        return call.offLoop(() -> select(items.get().stream().filter(isVisible).toList()))
                .compose(text -> call.stream(MediaType.APPLICATION_JSON, () -> call.offLoop(text::nextPiece)))
                .mapEmpty();
    }

    private Text select(List<T> all) {
        Query query = call.query();
        OptionalLong page = query.number("page", 1, Integer.MAX_VALUE);
        List<T> items = sorted(filtered(all));
        if (page.isEmpty()) {
            return new Text("[", items, "]");
        }
        long size = query.number("page_size", 1, MAX_PAGE_SIZE).orElse(DEFAULT_PAGE_SIZE);
        long number = page.getAsLong();
        long first = (number - 1) * size;
        if (first >= items.size() && number > 1) {
            throw new ApiException(
                    400,
                    "page_out_of_range",
                    "Page out of range, page: %d page size: %d, len: %d".formatted(number, size, items.size()));
        }
        List<T> shown = items.subList((int) first, (int) Math.min(first + size, items.size()));
        String counts = Json.object()
                .put("total_count", all.size())
                .put("filtered_count", items.size())
                .put("item_count", shown.size())
                .put("page", number)
                .put("page_size", size)
                .put("page_count", (items.size() + size - 1) / size)
                .toString();
        return new Text("{\"items\":[", shown, "]," + counts.substring(1));
    }

    private List<T> filtered(List<T> all) {
        String wanted = call.query().text("name");
        if (wanted == null) {
            return all;
        }
        Function<T, String> name = searchedText();
        if (call.query().flag("use_regex")) {
            return new NamePattern("(?iu)" + wanted).select(all, name);
        }
        String lowerCase = wanted.toLowerCase(Locale.ROOT);
        return all.stream()
                .filter(item -> name.apply(item).toLowerCase(Locale.ROOT).contains(lowerCase))
                .toList();
    }

    /** The name, or the fields that {@code name_in} lists, a line for each. */
    private Function<T, String> searchedText() {
        String[] names =
                Objects.requireNonNullElse(call.query().text("name_in"), "name").split(",", -1);
        if (names.length > MAX_SEARCHED_FIELDS) {
            throw ApiException.badRequest("'name_in' has more than " + MAX_SEARCHED_FIELDS + " fields");
        }
        List<Function<T, JsonNode>> fields = Stream.of(names).map(this::field).toList();
        return item -> fields.stream().map(field -> field.apply(item).asText()).collect(Collectors.joining("\n"));
    }

    private List<T> sorted(List<T> unsorted) {
        List<T> items = new ArrayList<>(unsorted);
        items.sort(order);
        String sort = call.query().text("sort");
        if (sort != null) {
            Function<T, JsonNode> key = field(sort);
            List<Keyed<T>> keyed = items.stream()
                    .map(item -> new Keyed<>(key.apply(item), item))
                    .sorted(Comparator.comparing(Keyed::key, VALUE_ORDER))
                    .toList();
            items.clear();
            keyed.forEach(entry -> items.add(entry.item));
        }
        if (call.query().flag("sort_reverse")) {
            Collections.reverse(items);
        }
        return items;
    }

    private Function<T, JsonNode> field(String dottedName) {
        JsonPointer place = JsonPointer.compile("/" + dottedName.replace('.', '/'));
        return cheapFields.getOrDefault(dottedName, item -> describe.apply(item).at(place));
    }

    /** The items between what opens and what closes the list. */
    private final class Text {
        private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
        private final Columns columns = call.columns();
        private final Iterator<T> items;
        private final String closing;

        Text(String opening, List<T> items, String closing) {
            this.items = items.iterator();
            this.closing = closing;
            piece.writeBytes(opening.getBytes(UTF_8));
        }

        Piece nextPiece() {
            while (items.hasNext() && piece.size() < Download.PIECE_BYTES) {
                piece.writeBytes(Json.bytes(columns.select(describe.apply(items.next()))));
                if (items.hasNext()) {
                    piece.write(',');
                }
            }
            if (!items.hasNext()) {
                piece.writeBytes(closing.getBytes(UTF_8));
            }
            byte[] bytes = piece.toByteArray();
            piece.reset();
            return new Piece(bytes, !items.hasNext());
        }
    }
}
