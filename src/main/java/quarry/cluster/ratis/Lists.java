package quarry.cluster.ratis;

import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;

/** Encodes a list as its count and its items. */
final class Lists {
    private Lists() {}

    static <T> void write(ByteWriter out, Collection<T> items, Consumer<T> writeItem) {
        out.writeShort(items.size());
        items.forEach(writeItem);
    }

    static <T> List<T> read(ByteReader in, Supplier<T> readItem) {
        return Stream.generate(readItem).limit(in.readShort()).toList();
    }

    static void writeTexts(ByteWriter out, Collection<?> items) {
        write(out, items, item -> out.writeText(item.toString()));
    }

    static List<MemberId> readIds(ByteReader in) {
        return read(in, () -> MemberId.parse(in.readText()));
    }
}
