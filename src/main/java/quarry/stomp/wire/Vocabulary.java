package quarry.stomp.wire;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.message.ShortString;

/** Turns an enum's constants into their words on the wire, and back without making a string. */
final class Vocabulary<E extends Enum<E>> {
    private static final int BUCKETS = 128;

    private final List<ShortString> words = new ArrayList<>();
    private final List<List<E>> buckets = new ArrayList<>();

    Vocabulary(E[] constants) {
        for (int i = 0; i < BUCKETS; i++) {
            buckets.add(new ArrayList<>(0));
        }
        for (E constant : constants) {
            words.add(ShortString.of(constant.toString()));
            bucketOf(wordFor(constant)).add(constant);
        }
    }

    @SuppressWarnings("EnumOrdinal") // The words were listed in that order.
    ShortString wordFor(E constant) {
        return words.get(constant.ordinal());
    }

    @Nullable
    E find(ShortString word) {
        List<E> candidates = word.length() == 0 ? List.of() : bucketOf(word);
        for (int i = 0; i < candidates.size(); i++) {
            if (wordFor(candidates.get(i)).equals(word)) {
                return candidates.get(i);
            }
        }
        return null;
    }

    private List<E> bucketOf(ShortString word) {
        return buckets.get((word.length() * 31 + word.byteAt(0)) & (BUCKETS - 1));
    }
}
