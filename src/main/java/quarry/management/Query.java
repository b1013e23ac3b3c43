package quarry.management;

import io.vertx.core.MultiMap;
import java.util.EnumSet;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quarry.topology.DeleteCondition;

/** A request's query parameters. An empty one counts as absent, as forms send them. */
record Query(MultiMap parameters) {
    @Nullable
    String text(String name) {
        String value = parameters.get(name);
        return value == null || value.isEmpty() ? null : value;
    }

    /** A misspelt {@code if-empty} must not pass for false. */
    boolean flag(String name) {
        String value = text(name);
        return switch (value == null ? "false" : value.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw ApiException.badRequest("'" + name + "' must be true or false");
        };
    }

    Set<DeleteCondition> deleteConditions() {
        Set<DeleteCondition> conditions = EnumSet.noneOf(DeleteCondition.class);
        if (flag("if-empty")) {
            conditions.add(DeleteCondition.IF_EMPTY);
        }
        if (flag("if-unused")) {
            conditions.add(DeleteCondition.IF_UNUSED);
        }
        return conditions;
    }

    OptionalLong number(String name, long min, long max) {
        String value = text(name);
        if (value == null) {
            return OptionalLong.empty();
        }
        long number = value.matches("\\d{1,18}") ? Long.parseLong(value) : -1;
        if (number < min || number > max) {
            throw ApiException.badRequest("'%s' must be a number from %d to %d".formatted(name, min, max));
        }
        return OptionalLong.of(number);
    }
}
