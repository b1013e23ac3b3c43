package quarry.topology;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.routing.ExchangeTypes;
import quarry.store.Batch;
import quarry.store.StoreReader;
import quarry.topology.Catalog.Kind;

/** Makes salvaged definitions whole: nothing may refer to what is lost, and no queue's data may be without a queue. */
public final class LooseEnds {
    /** Nobody has a permission in it, since it is not known whose messages it holds. */
    private static final String FOUND_VHOST = "salvaged";

    private final StoreReader reader;
    private final Catalog catalog;
    private final Consumer<String> report;
    private final Set<String> vhosts = new HashSet<>();
    private final Set<Long> queueIds = new HashSet<>();
    private long nextQueueId = 1;

    private LooseEnds(StoreReader reader, Batch corrections, Consumer<String> report) {
        this.reader = reader;
        this.catalog = new Catalog(batch -> batch.drainTo(corrections), Catalog.Keeping.DURABLE);
        this.report = report;
    }

    /** {@code groupsOfData} has the ids of the queues that have data. */
    public static void tie(
            StoreReader reader, Map<Long, Integer> groupsOfData, Batch corrections, Consumer<String> report) {
        LooseEnds ends = new LooseEnds(reader, corrections, report);
        Catalog.forEach(reader, Kind.VHOST.key(), (key, fields) -> ends.vhosts.add(key.readText()));
        ends.checkBindings(ends.namesOf(Kind.EXCHANGE, "delay_queue_id"), ends.namesOf(Kind.QUEUE, "id"));
        ends.checkPermissions();
        ends.adopt(groupsOfData);
        ends.catalog.commit();
    }

    /** The queues of whole definitions, with those that stand behind delayed exchanges. */
    public static List<DeclaredQueue<Boolean>> queuesIn(StoreReader reader) {
        List<DeclaredQueue<Boolean>> queues = new ArrayList<>();
        new Schema<Boolean>(new Catalog(batch -> {}, Catalog.Keeping.DURABLE), ExchangeTypes.BUILT_IN, queues::add)
                .recover(reader);
        return queues;
    }

    private Set<List<String>> namesOf(Kind kind, String idField) {
        Set<List<String>> names = new HashSet<>();
        Catalog.forEach(reader, kind.key(), (key, fields) -> {
            names.add(List.of(existingVhost(key.readText()), key.readText()));
            if (fields.has(idField)) {
                queueIds.add(fields.number(idField));
            }
        });
        return names;
    }

    private String existingVhost(String name) {
        if (vhosts.add(name)) {
            catalog.put(
                    Kind.VHOST.key().writeText(name),
                    VhostDefinition.named(name).fields());
            report.accept("vhost '" + name + "' was created with default settings");
        }
        return name;
    }

    private void checkBindings(Set<List<String>> exchanges, Set<List<String>> queues) {
        Catalog.forEach(reader, Kind.BINDING.key(), (key, fields) -> {
            String vhost = existingVhost(key.readText());
            BindingDefinition binding = VhostRecords.readBinding(key);
            Predicate<String> isExchange = name ->
                    name.startsWith(DeclarationRules.RESERVED_PREFIX) || exchanges.contains(List.of(vhost, name));
            boolean hasDestination = binding.target() == BindingDefinition.Target.QUEUE
                    ? queues.contains(List.of(vhost, binding.destination()))
                    : isExchange.test(binding.destination());
            if (!hasDestination || !isExchange.test(binding.source())) {
                catalog.delete(new ByteWriter().writeBytes(key.array()));
                report.accept("the binding '%s' from '%s' to '%s' in vhost '%s' is lost with one of its ends"
                        .formatted(binding.key(), binding.source(), binding.destination(), vhost));
            }
        });
    }

    /** A later user of the same name must not inherit them. */
    private void checkPermissions() {
        Set<String> users = new HashSet<>();
        Catalog.forEach(reader, Kind.USER.key(), (key, fields) -> users.add(key.readText()));
        Catalog.forEach(reader, Kind.PERMISSION.key(), (key, fields) -> {
            String vhost = existingVhost(key.readText());
            String user = key.readText();
            if (!users.contains(user)) {
                catalog.delete(new ByteWriter().writeBytes(key.array()));
                report.accept("user '" + user + "' of vhost '" + vhost + "' is lost");
            }
        });
        if (users.isEmpty()) {
            existingVhost(Schema.DEFAULT_VHOST);
            catalog.delete(Kind.HAD_USER.key());
            report.accept("no user is left, so the next start creates QUARRY_DEFAULT_USER");
        }
    }

    private void adopt(Map<Long, Integer> groupsOfData) {
        Catalog.forEach(reader, Kind.NEXT_QUEUE_ID.key(), (key, fields) -> nextQueueId = fields.number("id"));
        Catalog.forEach(
                reader,
                Kind.TOMBSTONE.key(),
                (key, fields) -> queueIds.add(Catalog.Tombstone.read(key).id()));
        groupsOfData.forEach((id, group) -> {
            if (queueIds.add(id)) {
                String name = "queue-" + id;
                Fields queue =
                        Fields.NONE.with("lifetime", Lifetime.UNTIL_DELETED).with("arguments", FieldTable.EMPTY);
                catalog.put(
                        Kind.QUEUE.key().writeText(existingVhost(FOUND_VHOST)).writeText(name),
                        new Placement(id, group, "", DeclaredQueue.NOBODY, "").addTo(queue, "id"));
                report.accept("a queue's definition is lost, and its messages are in queue '" + name + "' in vhost '"
                        + FOUND_VHOST + "'");
            }
        });
        queueIds.forEach(id -> nextQueueId = Math.max(nextQueueId, id + 1));
        catalog.put(Kind.NEXT_QUEUE_ID.key(), Fields.NONE.with("id", nextQueueId));
    }
}
