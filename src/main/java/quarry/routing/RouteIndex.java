package quarry.routing;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import quarry.plugin.Router;

/** Lists of routes by key, which one thread changes while others look them up. */
final class RouteIndex<K, T> {
    private final Map<K, RouteList<T>> lists = new ConcurrentHashMap<>();

    Router.Route add(K key, T value) {
        RouteList<T> list = lists.computeIfAbsent(key, unused -> new RouteList<>());
        Router.Route route = list.add(value);
        return () -> {
            route.remove();
            if (list.isEmpty()) {
                lists.remove(key);
            }
        };
    }

    int count(K key) {
        RouteList<T> list = lists.get(key);
        return list == null ? 0 : list.size();
    }

    void forEach(K key, Consumer<T> action) {
        RouteList<T> list = lists.get(key);
        if (list != null) {
            list.forEach(action);
        }
    }
}
