package quarry.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.Seeds.oneOf;
import static quarry.Seeds.pick;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import quarry.Seeds;
import quarry.message.FieldTable;
import quarry.message.FieldType;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.Messages;
import quarry.message.ShortString;
import quarry.plugin.Router;

/** Each router against a matcher that tries one binding at a time, while bindings come and go. */
class RoutersTest {
    private static final FieldValue VOID = FieldTable.parse(new byte[] {0, 'V'}).get("");
    private static final FieldValue ONE_AS_A_BYTE =
            FieldTable.parse(new byte[] {0, 'b', 1}).get("");

    private record Binding(int id, String key, FieldTable arguments, Router.Route route) {}

    @Test
    void directMatchesEqualKeys() {
        Seeds.check(
                30,
                random -> compare(
                        random,
                        new DirectRouter<>(),
                        (binding, message) ->
                                binding.key.equals(message.routingKey().toString())));
    }

    @Test
    void fanoutMatchesEveryBinding() {
        Seeds.check(30, random -> compare(random, new FanoutRouter<>(), (binding, message) -> true));
    }

    @Test
    void topicMatchesWordByWord() {
        Seeds.check(200, random -> compare(random, new TopicRouter<>(), RoutersTest::topicMatches));
    }

    @Test
    void headersMatchAllOrAnyOfTheArguments() {
        Seeds.check(200, random -> compare(random, new HeadersRouter<>(), RoutersTest::headersMatch));
    }

    @Test
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void patternsThatWouldTakeAgesToBacktrackFinish() {
        Router<String> router = new TopicRouter<>();
        for (String pattern : List.of("#.a.".repeat(60) + "b", "#.".repeat(120) + "b", "#.*.".repeat(60) + "b")) {
            router.bind(ShortString.of(pattern), FieldTable.EMPTY, pattern);
        }

        assertThat(route(router, Messages.withKey("a.".repeat(127) + "a"))).isEmpty();
        assertThat(route(router, Messages.withKey("a.".repeat(127) + "b"))).hasSize(3);
    }

    private static void compare(Random random, Router<Integer> router, BiPredicate<Binding, Message> matches) {
        List<Binding> bindings = new ArrayList<>();
        for (int id = 0; id < 100; id++) {
            if (bindings.isEmpty() || random.nextInt(5) < 3) {
                String key = key(random, () -> oneOf(random, "a", "b", "", "*", "#", "#"));
                FieldTable arguments = headers(random);
                if (random.nextInt(5) > 0) {
                    arguments = arguments.with(
                            "x-match", FieldValue.of(oneOf(random, "all", "any", "all-with-x", "any-with-x")));
                }
                bindings.add(new Binding(id, key, arguments, router.bind(ShortString.of(key), arguments, id)));
            } else {
                Binding binding = pick(random, bindings);
                bindings.remove(binding);
                binding.route.remove();
            }
            Message message = Messages.withKey(key(random, () -> oneOf(random, "a", "a", "b", "", "*", "#")))
                    .withHeaders(headers(random));

            assertThat(route(router, message))
                    .isEqualTo(bindings.stream()
                            .filter(binding -> matches.test(binding, message))
                            .map(Binding::id)
                            .collect(Collectors.toSet()));
        }
    }

    static <D> Set<D> route(Router<D> router, Message message) {
        Set<D> reached = new HashSet<>();
        router.route(message.routingKey(), message, reached::add);
        return reached;
    }

    private static String key(Random random, Supplier<String> word) {
        return Stream.generate(word).limit(random.nextInt(6)).collect(Collectors.joining("."));
    }

    private static FieldTable headers(Random random) {
        FieldTable headers = FieldTable.EMPTY;
        for (int count = random.nextInt(4); count > 0; count--) {
            headers = headers.with(
                    oneOf(random, "a", "b", "c", "x-d"),
                    oneOf(random, FieldValue.of(0), FieldValue.of(1), ONE_AS_A_BYTE, FieldValue.of("1"), VOID));
        }
        return headers;
    }

    private static boolean topicMatches(Binding binding, Message message) {
        return wordsMatch(words(binding.key), words(message.routingKey().toString()));
    }

    private static List<String> words(String key) {
        return key.isEmpty() ? List.of() : List.of(key.split("\\.", -1));
    }

    private static boolean wordsMatch(List<String> pattern, List<String> key) {
        if (pattern.isEmpty()) {
            return key.isEmpty();
        }
        String first = pattern.get(0);
        if (first.equals("#")) {
            return wordsMatch(rest(pattern), key) || (!key.isEmpty() && wordsMatch(pattern, rest(key)));
        }
        return !key.isEmpty()
                && (first.equals("*") || first.equals(key.get(0)))
                && wordsMatch(rest(pattern), rest(key));
    }

    private static List<String> rest(List<String> words) {
        return words.subList(1, words.size());
    }

    private static boolean headersMatch(Binding binding, Message message) {
        String mode = String.valueOf(binding.arguments.get("x-match"));
        Stream<FieldTable.Entry> conditions = binding.arguments.without(ShortString.of("x-match")).entries().stream()
                .filter(entry ->
                        mode.endsWith("with-x") || !entry.name().toString().startsWith("x-"));
        Predicate<FieldTable.Entry> holds = entry -> {
            FieldValue actual = message.headers().get(entry.name());
            return actual != null
                    && (entry.value().type() == FieldType.VOID || entry.value().isEquivalentTo(actual));
        };
        return mode.startsWith("any") ? conditions.anyMatch(holds) : conditions.allMatch(holds);
    }
}
