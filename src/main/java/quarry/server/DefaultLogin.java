package quarry.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.message.FileProblem;
import quarry.topology.Accounts;
import quarry.topology.User;

/**
 * The user that a first start creates.
 *
 * @param generatedInto the file that this start wrote the password to, if it did
 */
record DefaultLogin(String user, String password, @Nullable Path generatedInto) {
    private static final int PASSWORD_BYTES = 18;

    /** A generated password is on disk before any user has it. */
    static DefaultLogin of(Settings settings) {
        Path file = settings.defaultPassFile().orElse(null);
        if (file == null || !settings.defaultPass().equals(Settings.GUEST)) {
            return new DefaultLogin(settings.defaultUser(), settings.defaultPass(), null);
        }
        try {
            return Files.exists(file)
                    ? new DefaultLogin(settings.defaultUser(), read(file), null)
                    : new DefaultLogin(settings.defaultUser(), generate(file.toAbsolutePath()), file);
        } catch (IOException e) {
            throw refusal(file, e);
        }
    }

    private static String read(Path file) throws IOException {
        String password = Files.readString(file).replaceFirst("^\uFEFF", "").strip();
        if (password.isEmpty()) {
            throw new IOException("it is empty");
        }
        return password;
    }

    private static String generate(Path file) throws IOException {
        byte[] random = new byte[PASSWORD_BYTES];
        new SecureRandom().nextBytes(random);
        String password = HexFormat.of().formatHex(random);
        // A temporary file is created for its owner alone, and keeps that mode under its new name.
        Path partial = Files.createTempFile(Files.createDirectories(file.getParent()), ".quarry-", ".partial");
        Files.writeString(partial, password + "\n", StandardOpenOption.SYNC);
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        try (FileChannel folder = FileChannel.open(file.getParent())) {
            folder.force(true);
        }
        return password;
    }

    /** Tells where a generated password is. One that no user got, because this was no first start, would only mislead. */
    void announceOrDiscard(Accounts accounts) {
        if (generatedInto == null) {
            return;
        }
        User created = accounts.findUser(user);
        if (created != null && created.hasPassword(password.getBytes(UTF_8))) {
            Logger.getLogger(DefaultLogin.class).infof("The password of the user '%s' is in %s", user, generatedInto);
            return;
        }
        try {
            Files.delete(generatedInto);
        } catch (IOException e) {
            throw refusal(generatedInto, e);
        }
    }

    private static StartupException refusal(Path file, IOException cause) {
        return new StartupException("QUARRY_DEFAULT_PASS_FILE: cannot use " + file + ": " + FileProblem.of(cause));
    }

    @Override
    public String toString() {
        return user;
    }
}
