package quarry.plugin;

import java.net.InetAddress;
import java.util.List;

/** Judges logins with a password, for every protocol and the HTTP API. */
public interface AuthenticationBackend {
    /** It may block: it has a thread of its own, which is interrupted if it takes too long. */
    Verdict authenticate(String user, byte[] password, InetAddress peer) throws Exception;

    sealed interface Verdict {}

    /** This back end does not know the user, or not with this password. The next one is asked. */
    record Unproven() implements Verdict {}

    /** It is the broker's own user of that name, with the tags and permissions that the broker has stored. */
    record StoredUser() implements Verdict {}

    /** It is a user whom the broker does not store. The tags and grants hold for as long as the connection does. */
    record ExternalUser(List<String> tags, List<Grant> grants) implements Verdict {}

    /** Lets a user into a vhost. The rest are a permission's patterns for the names of exchanges and queues. */
    record Grant(String vhost, String configure, String write, String read) {}
}
