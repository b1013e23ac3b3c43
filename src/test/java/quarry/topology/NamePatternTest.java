package quarry.topology;

import static java.util.function.Function.identity;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;
import quarry.message.BrokerException;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NamePatternTest {
    private static final String LONGEST_NAME = "a".repeat(254) + "!";
    private static final String CHOICES = "(|)".repeat(10);
    private static final String LARGE_CLASS = IntStream.range(0, 2000)
            .mapToObj(i -> Character.toString(0x4e00 + i))
            .collect(Collectors.joining("", "[^", "]"));

    /** Each would match in the end, by its last alternative. */
    static final List<Named<String>> COSTLY = List.of(
            Named.of("backtracking", "^(?:(.*a){30}$|)"),
            Named.of("choices that read nothing", "^(?:" + "(|)".repeat(60) + "(?!)|)"),
            Named.of("nested repetitions of nothing", "^(?:((((){999}){999}){999}){999}(?!)|)"),
            Named.of("a repeated anchor", "^(?:" + CHOICES + "^{999}".repeat(10) + "(?!)|)"),
            Named.of("a repeated empty reference", "^(?:" + CHOICES + "\\1{999}".repeat(10) + "(?!)|)"),
            Named.of("a row of anchors", "^(?:" + CHOICES + "\\A".repeat(1500) + "(?!)|)"),
            Named.of("a large class", "^(?:" + LARGE_CLASS + "*" + LARGE_CLASS + "*(?!)|)"),
            Named.of("a look-behind", "^(?:.*" + CHOICES.substring(12) + "(?<=^b{0,255})|)"));

    @ParameterizedTest
    @ValueSource(strings = {"[\\da&&]", "[😀a&&]"})
    void aPatternThatTheEngineTripsOverIsRefusedOrMatchesNothing(String regex) {
        try {
            assertThat(new NamePattern(regex).matches("a")).isFalse();
        } catch (BrokerException byANewerJdk) {
            assertThat(byANewerJdk).hasMessageContaining("invalid pattern");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\\X*\\b{g}\\b", "(?<!\\b{g})"})
    void aGraphemeBoundaryIsRefused(String regex) {
        assertThatThrownBy(() -> new NamePattern(regex)).hasMessageContaining("\\b{g} is not supported");
    }

    @ParameterizedTest
    @FieldSource("COSTLY")
    void aPatternThatTakesTooLongMatchesNothing(String regex) {
        assertThat(new NamePattern(regex).matches(LONGEST_NAME)).isFalse();
    }

    @Test
    void aPatternThatTakesTooLongOverManyNamesIsRefused() {
        NamePattern pattern = new NamePattern("^{999}b");
        assertThatThrownBy(() -> pattern.select(Collections.nCopies(10_000, LONGEST_NAME), identity()))
                .hasMessageContaining("takes too long");
    }

    @ParameterizedTest
    @ValueSource(strings = {"(?x)a", "(?\\Q\\Ex:a)", "(?\\Qx\\E:a)", "^{1000}", "^{9\\Q\\E99999999}"})
    void whatCannotBeMeteredIsRefusedHoweverItIsSpelled(String regex) {
        assertThatThrownBy(() -> new NamePattern(regex))
                .hasMessageStartingWith("PRECONDITION_FAILED - invalid pattern");
    }

    @Test
    void whatMightNotCompileWhenItIsReadBackIsRefused() {
        assertThatThrownBy(() -> new NamePattern("(".repeat(101) + ")".repeat(101)))
                .hasMessageEndingWith("groups are nested deeper than 100");
        assertThatThrownBy(() -> new NamePattern("a.".repeat(2001)))
                .hasMessageEndingWith("it has more than 2000 operators");
        assertThatThrownBy(() -> new NamePattern("\ud800")).hasMessageEndingWith("not valid Unicode");
    }

    @Test
    void largePatternsOfDailyUseStayWithinTheBudget() {
        String names =
                IntStream.range(0, 500).mapToObj(i -> "orders\\.region-" + i).collect(Collectors.joining("|"));
        assertThat(new NamePattern("^(" + names + ")$").matches("orders.region-499"))
                .isTrue();
        assertThat(new NamePattern("^" + Pattern.quote(LONGEST_NAME) + "$").matches(LONGEST_NAME))
                .isTrue();
        assertThat(new NamePattern("^(?!amq\\.).*[0-9a-f]{64}!$").matches(LONGEST_NAME))
                .isTrue();
    }

    @Test
    void meteringChangesNoResult() {
        List<String> parts = List.of(
                "a",
                "b",
                ".",
                "^",
                "$",
                "|",
                "*",
                "+",
                "?",
                "{2}",
                "{0,2}",
                "(",
                "(?:",
                "(?=",
                "(?!",
                "(?<=",
                "(?<!",
                "(?i)",
                ")",
                ")",
                "[ab]",
                "[^a]",
                "[)|*]",
                "[]a]",
                "\\b",
                "\\1",
                "\\.",
                "\\Q.|\\E",
                "\\Q\\E");
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 30_000; round++) {
            String regex = random.ints(random.nextInt(1, 8), 0, parts.size())
                    .mapToObj(parts::get)
                    .collect(Collectors.joining());
            Pattern plain;
            try {
                plain = Pattern.compile(regex);
            } catch (PatternSyntaxException invalid) {
                continue;
            }
            NamePattern metered = new NamePattern(regex);
            for (String name : List.of("", "a", "ab", "Aab.|", "b)ba*")) {
                assertThat(metered.matches(name))
                        .as("%s in '%s'", regex, name)
                        .isEqualTo(plain.matcher(name).find());
            }
        }
    }
}
