package quarry.cluster.link;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quarry.cluster.ClusterException;
import quarry.message.LogText;

/** Where a node listens for other nodes. */
public record Address(String host, int port) {
    private static final Pattern FORM = Pattern.compile("(?:([\\w.-]{1,249})|\\[([\\w:.%]{2,64})]):(\\d{1,5})");
    private static final int MAX_PORT = 65_535;

    public static Address parse(String text) {
        Matcher parts = FORM.matcher(text);
        int port = parts.matches() ? Integer.parseInt(parts.group(3)) : 0;
        if (port < 1 || port > MAX_PORT) {
            throw new ClusterException("'" + LogText.of(text) + "' is not an address of the form host:port");
        }
        return new Address(parts.group(1) != null ? parts.group(1) : parts.group(2), port);
    }

    @Override
    public String toString() {
        return (host.contains(":") || host.contains("%") ? "[" + host + "]" : host) + ":" + port;
    }
}
