package quarry.topology;

import static java.util.stream.Collectors.joining;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Rewrites a valid regular expression so that the text it is matched against sees all of the engine's work. A pattern such
 * as {@code (|)(|)(|)} backtracks without reading anything, so each of its choices gets a step that the text can count.
 */
final class SteppedRegex {
    /** Matches everywhere, and asks the text for its length in doing so. */
    private static final String STEP = "(?=)";

    /** How many anchors, groups or members of a class the engine passes in the time of a step. */
    private static final int TOKENS_PER_STEP = 16;

    // The engine compiles by recursion, and how deep it gets depends on how warm the JVM is. A stored pattern must
    // compile on every node and at every start, so these stay well below what a cold one manages.
    private static final int MAX_GROUP_DEPTH = 100;
    private static final int MAX_OPERATORS = 2000;

    /** The start of a token that is neither plain text nor a choice. */
    private static final Pattern OPERATOR = Pattern.compile("[()\\[.*+?{^$]|\\\\[0-9A-Za-wyz]");

    private static final Pattern QUOTATION_OR_ESCAPE = Pattern.compile("(?s)\\\\Q(.*?)(?:\\\\E|\\z)|\\\\.");

    /** Escapes and the start of a class. Then what may branch or repeat, as a look-behind does. Then flags. */
    private static final Pattern TOKEN = Pattern.compile("(?s)\\\\c.|\\\\[pPxN]\\{[^}]*}|\\\\b\\{g}|\\\\.|\\[\\^?]?"
            + "|(?<branch>\\||\\(\\?<[=!]|(?:[*+?]|\\{(?<count>\\d+)(?:,\\d*)?})[+?]?)"
            + "|\\(\\?(?<flags>[a-zA-Z-]*)\\)?|.");

    private final String regex;
    private final StringBuilder stepped = new StringBuilder();
    private int tokensSinceStep;
    private int mostTokensBetweenSteps;
    private int groupDepth;
    private int operators;

    /** Throws a {@link PatternSyntaxException} for what cannot be metered. */
    SteppedRegex(String regex) {
        this.regex = regex;
        int classDepth = 0;
        for (Matcher token = TOKEN.matcher(withoutQuotations(regex)); token.find(); ) {
            String text = token.group();
            if (classDepth == 0 || text.startsWith("[")) {
                checkSize(text);
            }
            classDepth += text.startsWith("[") ? 1 : 0;
            if (classDepth > 0) {
                classDepth -= text.equals("]") ? 1 : 0;
                append(text, 1);
            } else {
                appendOutsideClass(token);
            }
        }
    }

    private void checkSize(String token) {
        if (token.equals(")")) {
            groupDepth--;
        } else if (token.startsWith("(") && !token.endsWith(")")) {
            groupDepth++;
        }
        operators += OPERATOR.matcher(token).lookingAt() ? 1 : 0;
        if (groupDepth > MAX_GROUP_DEPTH) {
            throw new PatternSyntaxException("groups are nested deeper than " + MAX_GROUP_DEPTH, regex, -1);
        }
        if (operators > MAX_OPERATORS) {
            throw new PatternSyntaxException("it has more than " + MAX_OPERATORS + " operators", regex, -1);
        }
    }

    /** The engine resolves them before it parses, so one could hide in the middle of any token. */
    private static String withoutQuotations(String regex) {
        return QUOTATION_OR_ESCAPE.matcher(regex).replaceAll(found -> {
            String quoted = found.group(1);
            return Matcher.quoteReplacement(quoted == null ? found.group() : escaped(quoted));
        });
    }

    private static String escaped(String text) {
        return text.codePoints()
                .mapToObj(character -> "\\x{" + Integer.toHexString(character) + "}")
                .collect(joining());
    }

    private void appendOutsideClass(Matcher token) {
        String flags = token.group("flags");
        String count = token.group("count");
        if (flags != null && flags.contains("x")) {
            throw new PatternSyntaxException("the flag x is not supported", regex, -1);
        }
        // The engine looks for it from where its last sub-match ended, and every step is one.
        if (token.group().equals("\\b{g}")) {
            throw new PatternSyntaxException("\\b{g} is not supported", regex, -1);
        }
        if (count != null && count.length() > 3) {
            throw new PatternSyntaxException("a repetition count is above 999", regex, -1);
        }
        if (token.group().equals(")")) {
            step();
        }
        append(token.group(), count == null ? 1 : Integer.parseInt(count));
        if (token.group("branch") != null) {
            step();
        }
    }

    private void append(String text, int tokens) {
        stepped.append(text);
        tokensSinceStep += tokens;
        mostTokensBetweenSteps = Math.max(mostTokensBetweenSteps, tokensSinceStep);
    }

    private void step() {
        stepped.append(STEP);
        tokensSinceStep = 0;
    }

    /** What one step stands for: more than one if the engine can do much between two, as in {@code ^{999}}. */
    int stepCost() {
        return 1 + mostTokensBetweenSteps / TOKENS_PER_STEP;
    }

    @Override
    public String toString() {
        return stepped.toString();
    }
}
