package quarry.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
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

    private final String regex;
    private final Pattern metered;
    private final int stepCost;

    public NamePattern(String regex) {
        this.regex = regex;
        if (regex.length() > MAX_LENGTH) {
            throw BrokerException.preconditionFailed("a pattern is longer than " + MAX_LENGTH + " characters");
        }
        // Half a surrogate pair would be stored as a question mark, which means something else or does not compile.
        if (!UTF_8.newEncoder().canEncode(regex)) {
            throw BrokerException.preconditionFailed("a pattern is not valid Unicode");
        }
        try {
            Pattern.compile(regex);
            SteppedRegex stepped = new SteppedRegex(regex);
            metered = Pattern.compile(stepped.toString());
            stepCost = stepped.stepCost();
        } catch (PatternSyntaxException e) {
            throw invalid(e.getDescription());
        }
    }

    private BrokerException invalid(String reason) {
        return BrokerException.preconditionFailed("invalid pattern '" + regex + "': " + reason);
    }

    public boolean matches(String name) {
        return regex.equals(".*") || matches(new Metered(name, stepCost));
    }

    /** Those whose names match. Throws a {@code BrokerException} if finding them takes too long. */
    public <T> List<T> select(Collection<T> candidates, Function<T, String> nameOf) {
        List<T> selected = new ArrayList<>();
        long steps = 0;
        for (T candidate : candidates) {
            Metered name = new Metered(nameOf.apply(candidate), stepCost);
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
        } catch (RuntimeException | StackOverflowError e) {
            // The budget is spent, or the engine trips over a pattern that it has compiled, such as [\da&&].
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
        private final int stepCost;
        private int steps;

        Metered(String text, int stepCost) {
            this.text = text;
            this.stepCost = stepCost;
            // An attempt starts at each character, and may fail before it takes a step.
            this.steps = text.length() * (stepCost - 1);
        }

        private void step() {
            steps += stepCost;
            if (steps > MAX_STEPS) {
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
