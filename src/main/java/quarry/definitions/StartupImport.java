package quarry.definitions;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import quarry.message.FieldValue;
import quarry.topology.Change;
import quarry.topology.GlobalParameters;
import quarry.topology.Permission;
import quarry.topology.Schema;
import quarry.topology.User;

/** The import of the files that a broker is started with. It happens once for each content, not once for each start. */
public final class StartupImport {
    private static final String DIGEST_PARAMETER = GlobalParameters.INTERNAL_PREFIX + "definitions-digest";

    private StartupImport() {}

    /**
     * Gives nothing if these files were the last to be applied.
     *
     * @param defaultUser for a new broker, unless the files bring users of their own
     * @throws ImportException if an entry is wrong or unsupported
     */
    public static Optional<Import> prepare(List<Source> files, User defaultUser, Schema<?> schema) {
        FieldValue digest = FieldValue.of(digest(files));
        FieldValue lastApplied = schema.parameters().all().get(DIGEST_PARAMETER);
        if (digest.equals(lastApplied)) {
            return Optional.empty();
        }
        Draft draft = Draft.of(files, null, schema);
        List<Change> first = new ArrayList<>(List.of(new Change.PutGlobalParameter(DIGEST_PARAMETER, digest)));
        boolean isNew = !schema.catalog().hadUser() && schema.findVhost(Schema.DEFAULT_VHOST) != null;
        if (isNew && !draft.has(Section.USERS)) {
            first.add(new Change.PutUser(defaultUser));
            first.add(new Change.PutPermission(Permission.full(Schema.DEFAULT_VHOST, defaultUser.name())));
        }
        return Optional.of(Import.prepare(draft, first, schema).requireAllSupported());
    }

    /** Of the contents alone, so that moving the files changes nothing. */
    private static String digest(List<Source> files) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (Source file : files) {
                digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(0, file.content().length));
                digest.update(file.content());
            }
            return HexFormat.of().formatHex(digest.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has SHA-256", e);
        }
    }
}
