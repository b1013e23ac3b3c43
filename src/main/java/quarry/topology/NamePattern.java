package quarry.topology;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import quarry.message.BrokerException;

/**
 * A user's regular expression for names. Patterns in the wild use look-ahead, as in {@code ^(?!amq\.)}, which rules out
 * the engines that run in linear time. So a match gets a budget of steps instead, and fails when that is spent.
 */
public final class NamePattern {
    /** Hundreds of passes over the longest name, and about a millisecond. */
    private static final int MAX_STEPS = 200_000;

    private final Pattern pattern;

    public NamePattern(String regex) {
        try {
            pattern = Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw BrokerException.preconditionFailed("invalid pattern '" + regex + "': " + e.getDescription());
        }
    }

    public boolean matches(String name) {
        try {
            return pattern.matcher(new Metered(name)).find();
        } catch (BudgetSpent e) {
            return false;
        }
    }

    @Override
    public String toString() {
        return pattern.pattern();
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

        @Override
        public char charAt(int index) {
            if (++steps > MAX_STEPS) {
                throw new BudgetSpent();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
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
