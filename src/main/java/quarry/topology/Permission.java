package quarry.topology;

import java.util.Locale;

/** Lets a user into a vhost, and says by their names what the user may do to which exchanges and queues. */
public record Permission(String vhost, String user, NamePattern configure, NamePattern write, NamePattern read) {
    public enum Right {
        CONFIGURE,
        WRITE,
        READ;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Permission full(String vhost, String user) {
        NamePattern all = new NamePattern(".*");
        return new Permission(vhost, user, all, all, all);
    }

    /** An empty pattern allows nothing. */
    public boolean allows(Right right, String name) {
        NamePattern pattern = switch (right) {
            case CONFIGURE -> configure;
            case WRITE -> write;
            case READ -> read;
        };
        return !pattern.toString().isEmpty() && pattern.matches(name);
    }
}
