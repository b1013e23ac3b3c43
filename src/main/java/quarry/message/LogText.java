package quarry.message;

import java.util.regex.Pattern;

/** Makes a line that quotes a client safe for the log: it can neither start another line nor steer a terminal. */
public final class LogText {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private LogText() {}

    public static String of(String text) {
        return CONTROL.matcher(text)
                .replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0)));
    }
}
