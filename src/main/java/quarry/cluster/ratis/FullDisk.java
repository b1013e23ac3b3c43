package quarry.cluster.ratis;

import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;

/** Ratis cannot go on after a write that found no room, so a replica stops then, and starts afresh once there is some. */
final class FullDisk {
    /** A few segments, so that a replica does not fail again as soon as it has started. */
    private static final long ROOM_TO_START_BYTES = 16L * 1024 * 1024;

    private FullDisk() {}

    /** Java tells this error from others by its text alone. */
    static boolean caused(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof IOException
                        && String.valueOf(cause.getMessage()).contains("No space left on device"));
    }

    static boolean isOver(MemberFolder folder) {
        return folder.path.toFile().getUsableSpace() >= ROOM_TO_START_BYTES;
    }
}
