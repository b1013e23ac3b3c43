package quarry.routing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Collectors;
import quarry.fuzz.FuzzTarget;
import quarry.message.FieldTable;
import quarry.message.Messages;
import quarry.message.ShortString;
import quarry.plugin.Router;

/** The first part is a routing key and the others are patterns. The trie must agree with a table of all prefixes. */
public final class TopicFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts("a.b.c~~a.*.c~~#~~#.b.#~~a.#.#.*", "~~*~~#.#~~", "..a.~~*.*.#.~~.#");
    }

    @Override
    public void accept(byte[] input) {
        List<ShortString> texts = FuzzTarget.parts(input).stream()
                .map(part -> new ShortString(part, 0, Math.min(part.length, ShortString.MAX_BYTES)))
                .toList();
        ShortString key = texts.get(0);
        List<ShortString> patterns = texts.subList(1, texts.size());
        var router = new TopicRouter<ShortString>();
        var routes = new ArrayList<Router.Route>();
        patterns.forEach(pattern -> routes.add(router.bind(pattern, FieldTable.EMPTY, pattern)));

        var reached = new HashSet<ShortString>();
        router.route(key, Messages.withKey(""), reached::add);
        assertThat(reached)
                .isEqualTo(patterns.stream()
                        .filter(pattern -> matches(wordsOf(pattern), wordsOf(key)))
                        .collect(Collectors.toSet()));

        routes.forEach(Router.Route::remove);
        reached.clear();
        router.route(key, Messages.withKey(""), reached::add);
        assertThat(reached).isEmpty();
    }

    private static String[] wordsOf(ShortString text) {
        return text.length() == 0 ? new String[0] : new String(text.toBytes(), ISO_8859_1).split("\\.", -1);
    }

    private static boolean matches(String[] pattern, String[] key) {
        boolean[] covers = new boolean[key.length + 1];
        covers[0] = true;
        for (String word : pattern) {
            boolean[] next = new boolean[covers.length];
            for (int count = 0; count <= key.length; count++) {
                next[count] = word.equals("#")
                        ? covers[count] || (count > 0 && next[count - 1])
                        : count > 0 && covers[count - 1] && (word.equals("*") || word.equals(key[count - 1]));
            }
            covers = next;
        }
        return covers[key.length];
    }
}
