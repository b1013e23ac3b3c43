package quarry.operations;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.ByteWriter;
import quarry.message.Message;
import quarry.message.ShortString;
import quarry.topology.BindingDefinition;
import quarry.topology.Directory;
import quarry.topology.Exchange;
import quarry.topology.Routing;

/** Tells which exchanges of a vhost are sure to route to no queue. It remembers, since many queues ask about one. */
final class DeadEnds<Q> {
    private record Address(ShortString exchange, @Nullable ShortString key) {}

    private final Directory<Q> vhost;
    private final Routing<Q> routing;
    private final Map<Address, Boolean> known = new HashMap<>();

    DeadEnds(Directory<Q> vhost) {
        this.vhost = vhost;
        this.routing = new Routing<>(vhost);
    }

    boolean isMissing(ShortString exchange) {
        return vhost.findExchange(exchange) == null;
    }

    /** A null key stands for any. */
    boolean routesNowhere(ShortString exchange, @Nullable ShortString key) {
        return known.computeIfAbsent(new Address(exchange, key), this::routesNowhere);
    }

    private boolean routesNowhere(Address address) {
        Exchange<Q> exchange = vhost.findExchange(address.exchange);
        if (exchange != null && address.key != null) {
            boolean reachesQueue;
            try {
                reachesQueue = !routing.route(exchange, emptyMessage(address.exchange, address.key), List.of())
                        .isEmpty();
            } catch (BrokerException pluginFailure) {
                return !leadsToQueue(address.exchange);
            }
            // Otherwise a message with other headers may fare better.
            if (reachesQueue || routing.wasByKeyAlone()) {
                return !reachesQueue;
            }
        }
        return !leadsToQueue(address.exchange);
    }

    private boolean leadsToQueue(ShortString start) {
        Set<ShortString> seen = new HashSet<>();
        Deque<ShortString> open = new ArrayDeque<>(List.of(start));
        while (!open.isEmpty()) {
            ShortString name = open.remove();
            Exchange<Q> exchange = seen.add(name) ? vhost.findExchange(name) : null;
            if (exchange == null) {
                continue;
            }
            if (name.equals(ShortString.EMPTY)) {
                return true;
            }
            for (BindingDefinition binding : exchange.bindingsFrom()) {
                if (binding.target() == BindingDefinition.Target.QUEUE) {
                    return true;
                }
                open.add(ShortString.of(binding.destination()));
            }
            ShortString alternate = exchange.alternate();
            if (alternate != null) {
                open.add(alternate);
            }
        }
        return false;
    }

    private static Message emptyMessage(ShortString exchange, ShortString key) {
        byte[] bytes = new ByteWriter()
                .writeShortString(exchange)
                .writeShortString(key)
                .writeShort(0)
                .finish();
        return new Message(bytes, bytes.length, 0);
    }
}
