package quarry.broker;

import java.security.SecureRandom;
import java.util.Base64;

/** The names that the broker makes up. They cannot be guessed. */
public final class Names {
    /** The pseudo-queue from which a client consumes replies, and the start of each such client's reply address. */
    public static final String REPLY_TO = "amq.rabbitmq.reply-to";

    private static final int RANDOM_BYTES = 16;

    /** Made on first use, so that a native image does not carry a seed from its build. */
    private static final ThreadLocal<SecureRandom> RANDOM = ThreadLocal.withInitial(SecureRandom::new);

    private Names() {}

    public static String consumerTag() {
        return unique("amq.ctag-");
    }

    static String queue() {
        return unique("amq.gen-");
    }

    static String replyAddress() {
        return unique(REPLY_TO + ".");
    }

    public static String unique(String prefix) {
        byte[] random = new byte[RANDOM_BYTES];
        RANDOM.get().nextBytes(random);
        return prefix + Base64.getUrlEncoder().withoutPadding().encodeToString(random);
    }
}
