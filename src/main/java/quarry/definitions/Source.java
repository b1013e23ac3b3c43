package quarry.definitions;

import org.jspecify.annotations.Nullable;

/** A file of definitions, or a request's body, which has no name. */
@SuppressWarnings("ArrayRecordComponent") // Sources are never compared, and too large to copy.
public record Source(@Nullable String file, Format format, byte[] content) {
    /** Room for about 400,000 bindings. More is refused unread. */
    public static final int MAX_BYTES = 64 * 1024 * 1024;

    static final String TOO_LARGE = "larger than " + (MAX_BYTES >> 20) + " MiB";
}
