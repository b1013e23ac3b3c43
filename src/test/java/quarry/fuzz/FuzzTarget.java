package quarry.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A parser under {@link FuzzIT}. It lives in the parser's package. */
public interface FuzzTarget {
    /** Stands between the parts of an input that has several. */
    String SEPARATOR = "~~";

    /** Good inputs for the fuzzer to start from. */
    List<byte[]> seeds() throws Exception;

    /** Called once, in the fuzzer's process. */
    default void start() throws Exception {}

    /** Catches the parser's own refusal. Whatever it throws is a finding. */
    void accept(byte[] input) throws Exception;

    static List<byte[]> texts(String... texts) {
        return Stream.of(texts).map(text -> text.getBytes(UTF_8)).toList();
    }

    static byte[] joined(List<byte[]> parts) {
        return parts.stream()
                .map(part -> new String(part, ISO_8859_1))
                .collect(Collectors.joining(SEPARATOR))
                .getBytes(ISO_8859_1);
    }

    /** At least one. */
    static List<byte[]> parts(byte[] input) {
        return Stream.of(new String(input, ISO_8859_1).split(SEPARATOR, -1))
                .map(part -> part.getBytes(ISO_8859_1))
                .toList();
    }
}
