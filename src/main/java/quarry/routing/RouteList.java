package quarry.routing;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.plugin.Router;

/** A list that one thread changes in constant time while others walk it. */
final class RouteList<T> {
    private static final class Link<T> {
        final T value;
        volatile @Nullable Link<T> next;

        @Nullable
        Link<T> previous;

        Link(T value) {
            this.value = value;
        }
    }

    private volatile @Nullable Link<T> first;
    private int size;

    /** Adds at the front, so a walk that has begun never grows longer. */
    Router.Route add(T value) {
        Link<T> link = new Link<>(value);
        Link<T> next = first;
        link.next = next;
        if (next != null) {
            next.previous = link;
        }
        first = link;
        size++;
        return () -> remove(link);
    }

    /** The link keeps its successor, for a walk that stands on it. */
    private void remove(Link<T> link) {
        size--;
        Link<T> next = link.next;
        if (link.previous == null) {
            first = next;
        } else {
            link.previous.next = next;
        }
        if (next != null) {
            next.previous = link.previous;
        }
    }

    /** For the changing thread only. */
    int size() {
        return size;
    }

    boolean isEmpty() {
        return first == null;
    }

    void forEach(Consumer<T> action) {
        for (Link<T> link = first; link != null; link = link.next) {
            action.accept(link.value);
        }
    }
}
