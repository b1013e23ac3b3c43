package quarry.topology;

import java.util.ArrayList;
import java.util.List;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.message.BrokerException;
import quarry.message.FieldValue;
import quarry.message.Message;
import quarry.message.Messages;
import quarry.message.ShortString;
import quarry.queue.QueueType;
import quarry.routing.ExchangeTypes;
import quarry.store.Family;
import quarry.store.MemoryStore;

/** Reads stored definitions of every kind, to which an input adds, or in which it replaces, one key and its value. */
public final class SchemaFuzz implements FuzzTarget {
    private static final Refusals REFUSALS = Refusals.of(BrokerException.class, IllegalStateException.class);

    private final MemoryStore store = new MemoryStore();

    public SchemaFuzz() {
        Vhost vhost = new Vhost(store);
        vhost.exchange("x", Durability.DURABLE, Lifetime.UNTIL_DELETED, "alternate-exchange", "y");
        vhost.queue("q", Durability.DURABLE, "x-max-length", 5);
        vhost.bind("x", "q", "k");
        var delayed = new ExchangeDefinition(
                "later",
                ExchangeTypes.DELAYED,
                Durability.DURABLE,
                Lifetime.UNTIL_DELETED,
                ExchangeDefinition.Visibility.PUBLIC,
                Messages.table("x-delayed-type", "topic"));
        var policy = new Policy(
                Policy.Kind.USER, "p", new NamePattern("^q"), Policy.Scope.QUEUES, 3, Messages.table("max-length", 1));
        var will = new Will(Messages.withKey("k"), true, 3, new Will.Author("u", true, "n"));
        Message retained = Message.of(ShortString.of("amq.topic"), ShortString.of("k"), new byte[1], 0);
        List.of(
                        new Change.DeclareExchange("/", delayed),
                        new Change.PutVhost(new VhostDefinition("v", "text", List.of("a"), QueueType.QUORUM, true)),
                        new Change.PutUser(User.withPassword("u", "secret", List.of("monitoring"))),
                        new Change.PutPermission(Permission.full("/", "u")),
                        new Change.PutTopicPermission(new TopicPermission("/", "u", "x", "^{username}", "")),
                        new Change.SetLimit(Limit.USER_CHANNELS, "u", 1),
                        new Change.PutGlobalParameter("p", FieldValue.of(1)),
                        new Change.PutPolicy("/", policy),
                        new Change.Admit("n", 1, 0),
                        new Change.ClaimClient("/", "c", "u", 9, true, 5000, will, List.of("q"), 7),
                        new Change.Retain("/", List.of(retained), 1000, 7),
                        new Change.DeleteQueue(
                                "/",
                                "gone",
                                vhost.queue("gone", Durability.DURABLE)
                                        .identity()
                                        .id()))
                .forEach(vhost::apply);
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        store.entries(Family.DEFINITIONS).forEach((key, value) -> {
            seeds.add(FuzzTarget.joined(List.of(key, value)));
            seeds.add(FuzzTarget.joined(List.of(key, Fields.NONE.encode())));
        });
        return seeds;
    }

    @Override
    public void accept(byte[] input) throws Exception {
        List<byte[]> parts = FuzzTarget.parts(input);
        MemoryStore changed = new MemoryStore();
        changed.entries(Family.DEFINITIONS).putAll(store.entries(Family.DEFINITIONS));
        changed.put(Family.DEFINITIONS, parts.get(0), parts.get(parts.size() - 1));
        Catalog catalog = new Catalog(changed::write, Catalog.Keeping.DURABLE);
        REFUSALS.run(() -> new Schema<String>(catalog, ExchangeTypes.BUILT_IN, DeclaredQueue::name).recover(changed));
    }
}
