package quarry.routing;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldTable;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.plugin.Router;

/**
 * Matches keys of dot-separated words against a trie of patterns, in which {@code *} stands for one word and {@code #}
 * for any number. No node is entered twice at the same word, so no pattern can make a match exponential.
 */
public final class TopicRouter<D> implements Router<D> {
    private static final ShortString ONE_WORD = ShortString.of("*");
    private static final ShortString ANY_WORDS = ShortString.of("#");

    private final Node<D> root = new Node<>(null, ShortString.EMPTY);

    @Override
    public Route bind(ShortString pattern, FieldTable arguments, D destination) {
        Node<D> node = root;
        for (int start = firstWord(pattern); start <= pattern.length(); ) {
            int end = endOfWord(pattern, start);
            node = node.child(pattern.slice(start, end));
            start = end + 1;
        }
        Node<D> leaf = node;
        Route route = leaf.routes.add(destination);
        return () -> {
            route.remove();
            leaf.prune();
        };
    }

    @Override
    public void route(ShortString key, Message message, Consumer<D> matches) {
        new Walk<>(key, matches).visit(root, firstWord(key));
    }

    @Override
    public boolean routesByKey() {
        return true;
    }

    /** Words are addressed by where they start; past the key's length there are none. The empty key has no word. */
    private static int firstWord(ShortString key) {
        return key.length() == 0 ? 1 : 0;
    }

    private static int endOfWord(ShortString key, int start) {
        int end = start;
        while (end < key.length() && key.byteAt(end) != '.') {
            end++;
        }
        return end;
    }

    private static final class Walk<D> {
        private final ShortString key;
        private final Consumer<D> matches;

        /** For each {@code #} with more pattern behind it, the earliest word from which all rests were tried. */
        private @Nullable Map<Node<D>, Integer> triedFrom;

        Walk(ShortString key, Consumer<D> matches) {
            this.key = key;
            this.matches = matches;
        }

        void visit(Node<D> node, int start) {
            Node<D> anyWords = node.anyWords;
            if (anyWords != null) {
                visitEveryRest(anyWords, start);
            }
            if (start > key.length()) {
                node.routes.forEach(matches);
                return;
            }
            int end = endOfWord(key, start);
            Map<ShortString, Node<D>> literals = node.literals;
            Node<D> literal = literals == null ? null : literals.get(key.slice(start, end));
            if (literal != null) {
                visit(literal, end + 1);
            }
            Node<D> oneWord = node.oneWord;
            if (oneWord != null) {
                visit(oneWord, end + 1);
            }
        }

        private void visitEveryRest(Node<D> anyWords, int start) {
            if (anyWords.isLeaf()) {
                anyWords.routes.forEach(matches);
                return;
            }
            if (triedFrom == null) {
                triedFrom = new HashMap<>(4);
            }
            int limit = triedFrom.getOrDefault(anyWords, key.length() + 2);
            triedFrom.put(anyWords, Math.min(start, limit));
            for (int rest = start; rest < limit; rest = endOfWord(key, rest) + 1) {
                visit(anyWords, rest);
            }
        }
    }

    private static final class Node<D> {
        final RouteList<D> routes = new RouteList<>();
        final @Nullable Node<D> parent;
        final ShortString word;
        volatile @Nullable Map<ShortString, Node<D>> literals;
        volatile @Nullable Node<D> oneWord;
        volatile @Nullable Node<D> anyWords;

        Node(@Nullable Node<D> parent, ShortString word) {
            this.parent = parent;
            this.word = word;
        }

        Node<D> child(ShortString next) {
            Node<D> child = get(next);
            if (child == null) {
                child = new Node<>(this, next.copy());
                set(child.word, child);
            }
            return child;
        }

        boolean isLeaf() {
            return literals == null && oneWord == null && anyWords == null;
        }

        /** Removes this node and its ancestors as far as no pattern needs them. */
        void prune() {
            if (parent != null && isLeaf() && routes.isEmpty()) {
                parent.set(word, null);
                parent.prune();
            }
        }

        private @Nullable Node<D> get(ShortString next) {
            if (next.equals(ONE_WORD)) {
                return oneWord;
            }
            if (next.equals(ANY_WORDS)) {
                return anyWords;
            }
            Map<ShortString, Node<D>> children = literals;
            return children == null ? null : children.get(next);
        }

        private void set(ShortString next, @Nullable Node<D> child) {
            if (next.equals(ONE_WORD)) {
                oneWord = child;
            } else if (next.equals(ANY_WORDS)) {
                anyWords = child;
            } else {
                Map<ShortString, Node<D>> children = literals;
                if (children == null) {
                    children = new ConcurrentHashMap<>(2);
                }
                children.compute(next, (unused, old) -> child);
                literals = children.isEmpty() ? null : children;
            }
        }
    }
}
