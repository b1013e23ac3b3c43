package quarry.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import quarry.message.ByteWriter;

/** Someone who may log in. The hash is RabbitMQ's, so that its exports can be loaded: base64 of salt and SHA-256. */
public record User(String name, String passwordHash) {
    private static final int SALT_BYTES = 4;

    public static User withPassword(String name, String password) {
        byte[] salt = new byte[SALT_BYTES];
        new SecureRandom().nextBytes(salt);
        return new User(name, Base64.getEncoder().encodeToString(hash(salt, password.getBytes(UTF_8))));
    }

    public boolean hasPassword(byte[] password) {
        byte[] expected = Base64.getDecoder().decode(passwordHash);
        return MessageDigest.isEqual(expected, hash(Arrays.copyOf(expected, SALT_BYTES), password));
    }

    private static byte[] hash(byte[] salt, byte[] password) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(salt);
            return new ByteWriter()
                    .writeBytes(salt)
                    .writeBytes(digest.digest(password))
                    .finish();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }

    /** Keeps the hash out of logs. */
    @Override
    public String toString() {
        return name;
    }
}
