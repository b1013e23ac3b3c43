package quarry.topology;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;

/**
 * A user's regular expression for names. Patterns in the wild use look-ahead, as in {@code ^(?!amq\.)}, which rules out
 * the engines that run in linear time. So a match gets a budget of steps instead, and fails when that is spent.
 */
public final class NamePattern {
    /** Hundreds of passes over the longest name, and about a millisecond. */
    private static final int MAX_STEPS = 200_000;

    /** What matching very many names in one go may take: some tenths of a second. */
    private static final long MAX_STEPS_FOR_ALL = 40_000_000;

    private static final int MAX_LENGTH = 16 * 1024;

    /** What is taken as it stands: quotations, escapes, and the starts of groups. Then what may branch or repeat. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\c.|\\\\[pPxN]\\{[^}]*}|\\\\.|\\[\\^?]?|\\(\\?(?<flags>[a-zA-Z-]*)\\)?"
                    + "|(?<branch>\\||(?:[*+?]|\\{(?<count>\\d+)(?:,\\d*)?})[+?]?)|.");

    /** Matches everywhere, and asks the text for its length in doing so. */
    private static final String STEP = "(?=)";

    private final String regex;
    private final Pattern metered;

    public NamePattern(String regex) {
        this.regex = regex;
        if (regex.length() > MAX_LENGTH) {
            throw BrokerException.preconditionFailed("a pattern is longer than " + MAX_LENGTH + " characters");
        }
        try {
            Pattern.compile(regex);
            metered = Pattern.compile(withSteps());
        } catch (PatternSyntaxException e) {
            throw invalid(e.getDescription());
        }
    }

    /** A pattern such as {@code (|)(|)(|)} backtracks without reading anything, so each of its choices gets a step. */
    private String withSteps() {
        StringBuilder result = new StringBuilder();
        int classDepth = 0;
        for (Matcher token = TOKEN.matcher(regex); token.find(); ) {
            String text = token.group();
            classDepth += text.startsWith("[") ? 1 : 0;
            if (classDepth > 0) {
                classDepth -= text.equals("]") ? 1 : 0;
                result.append(text);
            } else if (token.group("flags") != null && token.group("flags").contains("x")) {
                throw invalid("the flag x is not supported");
            } else if (token.group("count") != null && token.group("count").length() > 3) {
                throw invalid("a repetition count is above 999");
            } else {
                result.append(text.equals(")") ? STEP : "")
                        .append(text)
                        .append(token.group("branch") != null ? STEP : "");
            }
        }
        return result.toString();
    }

    private BrokerException invalid(String reason) {
        return BrokerException.preconditionFailed("invalid pattern '" + regex + "': " + reason);
    }

    public boolean matches(String name) {
        return regex.equals(".*") || matches(new Metered(name));
    }

    /** Those whose names match. Throws a {@code BrokerException} if finding them takes too long. */
    public <T> List<T> select(Collection<T> candidates, Function<T, String> nameOf) {
        List<T> selected = new ArrayList<>();
        long steps = 0;
        for (T candidate : candidates) {
            Metered name = new Metered(nameOf.apply(candidate));
            if (matches(name)) {
                selected.add(candidate);
            }
            steps += name.steps;
            if (steps > MAX_STEPS_FOR_ALL) {
                throw invalid("it takes too long to match");
            }
        }
        return selected;
    }

    private boolean matches(Metered name) {
        try {
            return metered.matcher(name).useTransparentBounds(true).find();
        } catch (BudgetSpent | StackOverflowError e) {
            return false;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof NamePattern that && regex.equals(that.regex);
    }

    @Override
    public int hashCode() {
        return regex.hashCode();
    }

    @Override
    public String toString() {
        return regex;
    }

    private static final class BudgetSpent extends RuntimeException {
        private static final long serialVersionUID = 1;

        BudgetSpent() {
            super(null, null, false, false);
        }
    }

    private static final class Metered implements CharSequence {
        private final String text;
        private int steps;

        Metered(String text) {
            this.text = text;
        }

        private void step() {
            if (++steps > MAX_STEPS) {
                throw new BudgetSpent();
            }
        }

        @Override
        public char charAt(int index) {
            step();
            return text.charAt(index);
        }

        @Override
        public int length() {
            step();
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
