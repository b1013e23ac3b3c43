package quarry.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import quarry.fuzz.FuzzTarget;
import quarry.message.BrokerException;

/** The first part is a pattern and the others are names. A name that matches must match the pattern as it was given. */
public final class NamePatternFuzz implements FuzzTarget {
    /** The fuzzer does not see into the JDK's engine, so each input also spells a pattern in these. */
    private static final List<String> TOKENS = List.of(
            ("a é 😀 . [ [ [^ ] ] && - ( (?: (?<= (?<! (?> (?i) (?c) (?U) ) ) | * +? ? {2} {0,3}+ ^ $ \\1 \\b \\B"
                            + " \\b{g} \\X \\R \\G \\Z \\d \\pL \\Q \\E \\c \\0 1 \\x{1F600}")
                    .split(" "));

    private static final List<String> NAMES = List.of("", "a", "aaé1", "😀a\r\n", "e\u0301😀");

    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts(
                "[\\da&b]~~1",
                "^(?!amq\\.).*$~~amq.direct~~orders",
                "(a|b+?)*c{1,3}[^]x&&[a-z]]\\1~~abccya",
                "(?i)\\Qa.b\\E(?<n>\\p{L}\\x{41})\\k<n>(?<=a{2})~~A.Bxaxa",
                "(|)(|)(?>\\b\\R\\X)++\\cA\\N{DIGIT ONE}\\0101~~é\r\n😀");
    }

    @Override
    public void accept(byte[] input) {
        List<String> texts = FuzzTarget.parts(input).stream()
                .map(part -> new String(part, UTF_8))
                .toList();
        List<String> names = texts.subList(1, texts.size());
        match(texts.get(0), names);
        match(
                texts.get(0)
                        .chars()
                        .limit(12)
                        .mapToObj(code -> TOKENS.get(code % TOKENS.size()))
                        .collect(joining()),
                NAMES);
    }

    private static void match(String regex, List<String> names) {
        NamePattern pattern;
        try {
            pattern = new NamePattern(regex);
        } catch (BrokerException refused) {
            return;
        }
        for (String name : names) {
            if (pattern.matches(name)) {
                assertThat(name).containsPattern(Pattern.compile(regex));
            }
        }
    }
}
