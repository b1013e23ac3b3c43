package quarry.management;

import quarry.topology.User;

/** Who is let into a vhost. Its members are the users who have permissions in it, however narrow. */
public enum Reach {
    /** For what acts on queues, exchanges and messages, as a client could. */
    MEMBERS,
    MEMBERS_AND_ADMINISTRATORS,
    MEMBERS_AND_MONITORS,
    /** The route decides, and is called even if there is no such vhost. */
    UNCHECKED;

    boolean admitsOutsider(User user) {
        return switch (this) {
            case MEMBERS -> false;
            case MEMBERS_AND_ADMINISTRATORS -> user.has(User.Role.ADMINISTRATOR);
            case MEMBERS_AND_MONITORS -> user.has(User.Role.MONITORING);
            case UNCHECKED -> true;
        };
    }
}
