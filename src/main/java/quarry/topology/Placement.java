package quarry.topology;

import quarry.store.Keys;

/**
 * Which queue this is, where it lives, and whose it is.
 *
 * @param home the node that runs a queue which is not replicated
 * @param owner the session that an exclusive queue belongs to
 */
public record Placement(long id, int group, String home, long owner, String ownerNode) {
    /** The group of the queues that live and die with one node. */
    public static final int UNREPLICATED = 0xFFF0;

    static Placement read(Fields fields, String idField) {
        return new Placement(
                fields.number(idField),
                fields.has("group") ? (int) fields.number("group") : Keys.FIRST_DATA_GROUP,
                fields.has("home") ? fields.text("home") : "",
                fields.has("owner") ? fields.number("owner") : DeclaredQueue.NOBODY,
                fields.has("owner") ? fields.text("owner_node") : "");
    }

    Fields addTo(Fields fields, String idField) {
        Fields placed = fields.with(idField, id).with("group", group);
        return group == UNREPLICATED
                ? placed.with("home", home).with("owner", owner).with("owner_node", ownerNode)
                : placed;
    }
}
