package quarry.cluster.ratis;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Properties;

/**
 * One group's term and vote. Ratis renames a new file into place without syncing the folder, and does so even if a full
 * disk has left that file empty. So a copy is kept of the last one that another node has heard of.
 */
final class VoteFile {
    private static final long UNREADABLE = -1;

    private final Path live;
    private final Path copy;
    private byte[] kept = {};
    private volatile boolean behind;

    VoteFile(Path folder) {
        live = folder.resolve("raft-meta");
        copy = folder.resolve("kept-vote");
    }

    boolean isWritten() {
        return live.toFile().length() > 0;
    }

    /** Ratis does not write a term again that it has failed to write, so it must then be restarted. */
    boolean hasMissedAWrite() {
        return behind || !isWritten();
    }

    /** Call it before telling another node anything in that term. */
    synchronized void keep(long term) throws IOException {
        byte[] content = Files.readAllBytes(live);
        behind = termIn(content) < term;
        if (behind) {
            throw new IOException("term " + term + " is not in " + live);
        }
        if (!Arrays.equals(content, kept)) {
            MemberFolder.replace(copy, content);
            kept = content;
        }
    }

    /** For when Ratis does not run. */
    void restoreIfErased() throws IOException {
        if (Files.exists(live) && !isWritten() && Files.exists(copy)) {
            MemberFolder.replace(live, Files.readAllBytes(copy));
        }
    }

    void verify() throws IOException {
        if (!isWritten() || termIn(Files.readAllBytes(live)) == UNREADABLE) {
            throw new DamageException(live + " is missing or unreadable");
        }
    }

    private static long termIn(byte[] content) throws IOException {
        Properties vote = new Properties();
        try {
            vote.load(new ByteArrayInputStream(content));
        } catch (IllegalArgumentException brokenEscape) {
            return UNREADABLE;
        }
        String term = vote.getProperty("term", "");
        return term.matches("\\d{1,18}") && vote.containsKey("votedFor") ? Long.parseLong(term) : UNREADABLE;
    }
}
