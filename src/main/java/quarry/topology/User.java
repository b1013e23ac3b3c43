package quarry.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.ByteWriter;

/**
 * Someone who may log in. Hashes are RabbitMQ's, so that its exports can be loaded: base64 of a salt and a digest. With
 * an empty hash, only a certificate or a plugin logs the user in.
 *
 * @param grants null for a stored user; the permissions of one whom only a plugin knows
 */
public record User(
        String name,
        String passwordHash,
        Hashing hashing,
        List<String> tags,
        @Nullable List<Permission> grants) {
    private static final int SALT_BYTES = 4;

    public enum Hashing {
        SHA256("SHA-256"),
        SHA512("SHA-512"),
        MD5("MD5");

        private final String algorithm;

        Hashing(String algorithm) {
            this.algorithm = algorithm;
        }

        /** With a new salt each time. */
        public String hash(String password) {
            byte[] salt = new byte[SALT_BYTES];
            new SecureRandom().nextBytes(salt);
            return Base64.getEncoder().encodeToString(salted(salt, password.getBytes(UTF_8)));
        }

        private byte[] salted(byte[] salt, byte[] password) {
            MessageDigest digest = digest();
            digest.update(salt);
            return new ByteWriter()
                    .writeBytes(salt)
                    .writeBytes(digest.digest(password))
                    .finish();
        }

        private boolean couldHaveMade(String hash) {
            try {
                return Base64.getDecoder().decode(hash).length == SALT_BYTES + digest().getDigestLength();
            } catch (IllegalArgumentException notBase64) {
                return false;
            }
        }

        private MessageDigest digest() {
            try {
                return MessageDigest.getInstance(algorithm);
            } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException("every Java runtime has " + algorithm, e);
            }
        }
    }

    /** What a tag lets a user do in the HTTP API. An administrator has every role, and every role includes the first. */
    public enum Role {
        MANAGEMENT,
        POLICYMAKER,
        MONITORING,
        ADMINISTRATOR;

        public String tag() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public User {
        DeclarationRules.checkName("user", name);
        if (!passwordHash.isEmpty() && !hashing.couldHaveMade(passwordHash)) {
            throw BrokerException.preconditionFailed("the password hash of user '%s' is not a salted %s hash in base64"
                    .formatted(name, hashing.algorithm));
        }
        tags = List.copyOf(tags);
    }

    public User(String name, String passwordHash, Hashing hashing, List<String> tags) {
        this(name, passwordHash, hashing, tags, null);
    }

    public static User external(String name, List<String> tags, List<Permission> grants) {
        return new User(name, "", Hashing.SHA256, tags, grants);
    }

    public boolean isStored() {
        return grants == null;
    }

    public static User withPassword(String name, String password, List<String> tags) {
        return new User(name, Hashing.SHA256.hash(password), Hashing.SHA256, tags);
    }

    public boolean hasPassword(byte[] password) {
        byte[] expected = Base64.getDecoder().decode(passwordHash);
        return MessageDigest.isEqual(expected, hashing.salted(Arrays.copyOf(expected, SALT_BYTES), password));
    }

    public boolean has(Role role) {
        return tags.contains(role.tag())
                || tags.contains(Role.ADMINISTRATOR.tag())
                || (role == Role.MANAGEMENT && (has(Role.POLICYMAKER) || has(Role.MONITORING)));
    }

    /** Whether the user may name another in a message's {@code user_id}. */
    public boolean mayImpersonate() {
        return tags.contains("impersonator");
    }

    /** Keeps the hash out of logs. */
    @Override
    public String toString() {
        return name;
    }
}
