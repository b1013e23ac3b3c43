package quarry.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Map;
import java.util.Optional;

/**
 * What the command knows of its process.
 *
 * @param interactive whether a person types the input and reads the output
 */
public record Terminal(
        Map<String, String> environment, InputStream in, PrintStream out, PrintStream err, boolean interactive) {

    /** Writes UTF-8 in any locale, so that a script can hand a name that it has read back to the broker. */
    static Terminal ofProcess() {
        return new Terminal(
                System.getenv(),
                System.in,
                new PrintStream(new FileOutputStream(FileDescriptor.out), false, UTF_8),
                new PrintStream(new FileOutputStream(FileDescriptor.err), false, UTF_8),
                hasConsole());
    }

    // From Java 22 to 24 there is a console even when the streams are redirected. That costs a prompt, no more.
    @SuppressWarnings("SystemConsoleNull")
    private static boolean hasConsole() {
        return System.console() != null;
    }

    Optional<String> variable(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    String readPassword() {
        if (interactive) {
            char[] typed = requireNonNull(System.console()).readPassword("Password: ");
            return typed == null ? "" : new String(typed);
        }
        try {
            return firstLine(in);
        } catch (IOException e) {
            throw Failure.toRead("standard input", e);
        }
    }

    /** Without a byte order mark or a line ending. Spaces stay, since a password may have them. */
    static String firstLine(InputStream source) throws IOException {
        String line = new BufferedReader(new InputStreamReader(source, UTF_8.newDecoder())).readLine();
        return line == null ? "" : line.substring(line.startsWith("\uFEFF") ? 1 : 0);
    }
}
