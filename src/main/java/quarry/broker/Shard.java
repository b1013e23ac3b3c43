package quarry.broker;

import io.vertx.core.Future;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import quarry.broker.loop.Loop;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.Directory;
import quarry.topology.Exchange;
import quarry.topology.NamedClients;
import quarry.topology.Routing;

/** A vhost on one loop. It routes for the sessions of that loop, and is the home of the queues placed there. */
final class Shard {
    final Node node;
    final Loop loop;
    final Directory<QueueHandle> directory;
    final Routing<QueueHandle> routing;
    final Counters counters;
    final Announcer announcer;
    final Taps taps;
    final Set<Session> sessions = new LinkedHashSet<>();
    final Long2ObjectMap<QueueHost> queues = new Long2ObjectOpenHashMap<>(0);

    /** Only for exchanges that this loop has published to. */
    final Map<Exchange<QueueHandle>, Counters> exchanges = new HashMap<>(0);

    Shard(Node node, Loop loop, Directory<QueueHandle> directory) {
        this.node = node;
        this.loop = loop;
        this.directory = directory;
        this.routing = new Routing<>(directory);
        this.counters = new Counters(node.metersOf(loop).counters, Counters.Retention.LONG);
        this.announcer = new Announcer(this);
        this.taps = new Taps(loop);
    }

    String vhost() {
        return directory.name();
    }

    NamedClients clients() {
        return directory.clients();
    }

    Future<Effect> retain(List<Message> messages, String actor) {
        return node.arrangement.change(
                loop, new Change.Retain(vhost(), messages, node.retainedMemoryBytes, loop.nowMillis()), actor);
    }

    boolean isTracing() {
        return directory.definition().tracing() || taps.areOpen();
    }

    Counters countersOf(Exchange<QueueHandle> exchange) {
        return exchanges.computeIfAbsent(exchange, unused -> new Counters(null, Counters.Retention.SHORT));
    }

    void sample(long tickMillis) {
        routing.reset();
        counters.sample(tickMillis);
        queues.values().forEach(queue -> queue.counters().sample(tickMillis));
        sessions.forEach(session -> session.channels().forEach(channel -> channel.counters.sample(tickMillis)));
        exchanges.keySet().removeIf(exchange -> directory.findExchange(ShortString.of(exchange.name())) != exchange);
        exchanges.values().forEach(exchange -> exchange.sample(tickMillis));
    }
}
