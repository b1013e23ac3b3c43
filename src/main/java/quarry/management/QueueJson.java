package quarry.management;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.jspecify.annotations.Nullable;
import quarry.broker.Broker;
import quarry.broker.Reports;
import quarry.broker.member.ClusterControl;
import quarry.broker.report.ConsumerReport;
import quarry.broker.report.QueueReport;
import quarry.definitions.DefinitionJson;
import quarry.definitions.FieldJson;
import quarry.queue.QueueSettings;
import quarry.queue.QueueStatus;
import quarry.queue.QueueType;
import quarry.queue.Subscriber;
import quarry.topology.DeclaredQueue;
import quarry.topology.Policies;
import quarry.topology.Policy;
import quarry.topology.Schema;

/** A queue as the API shows it. */
final class QueueJson {
    private QueueJson() {}

    static ObjectNode describe(Reports.OfQueue found, Statistics statistics, Broker broker) {
        DeclaredQueue<?> queue = found.queue();
        QueueReport report = found.report();
        Policies.Applied policies = queue.policies();
        ObjectNode json = DefinitionJson.queue(queue.vhost(), queue.definition())
                .put("type", queue.definition().type().toString())
                .put("exclusive", queue.owner() != DeclaredQueue.NOBODY)
                .put("paused", queue.isPaused())
                .put("state", report == null ? "down" : "running")
                .set("effective_policy_definition", FieldJson.toJson(policies.effectiveDefinition()));
        putName(json, "policy", policies.user());
        putName(json, "operator_policy", policies.operator());
        long deliveryLimit = queue.settings().deliveryLimit();
        if (deliveryLimit != QueueSettings.UNLIMITED) {
            json.put("delivery_limit", deliveryLimit);
        } else if (queue.definition().type() == QueueType.QUORUM) {
            json.put("delivery_limit", "unlimited");
        }
        ClusterControl.of(broker).ifPresent(cluster -> addReplicas(json, found, cluster));
        return report == null ? json : addCounts(json.put("node", report.node()), report, statistics);
    }

    /** As RabbitMQ describes a quorum queue. */
    private static void addReplicas(ObjectNode json, Reports.OfQueue found, ClusterControl cluster) {
        List<String> members = cluster.replicasOf(found.queue());
        QueueReport report = found.report();
        if (!members.isEmpty()) {
            json.put("leader", report == null ? null : report.node()).set("members", Json.strings(members));
            json.set(
                    "online",
                    Json.strings(members.stream().filter(cluster::isInTouch).toList()));
        }
    }

    static void putName(ObjectNode json, String field, @Nullable Policy policy) {
        if (policy != null) {
            json.put(field, policy.name());
        }
    }

    private static ObjectNode addCounts(ObjectNode json, QueueReport report, Statistics statistics) {
        statistics.addLengths(json, report.history());
        if (statistics.areEnabled()) {
            QueueStatus status = report.status();
            json.put("consumers", status.consumers())
                    .put("memory", report.memoryBytes())
                    .put("message_bytes_ready", status.readyBytes())
                    .put("messages_postponed", status.postponed())
                    .put("messages_dlx", status.leaving());
        }
        return statistics.addMessageStats(json, Statistics.OF_QUEUE, report.history());
    }

    /** Adds what only a single queue's answer has. The consumers may be those of the whole vhost. */
    static ObjectNode withConsumers(
            ObjectNode json, Reports.OfQueue found, List<ConsumerReport> consumers, Schema<?> schema) {
        ArrayNode details = json.putNull("exclusive_consumer_tag")
                .putNull("single_active_consumer_tag")
                .putArray("consumer_details");
        for (ConsumerReport consumer : consumers) {
            if (consumer.queue().equals(found.queue().name())) {
                details.add(ClientJson.consumer(consumer, schema));
                if (consumer.options().access() == Subscriber.Access.EXCLUSIVE) {
                    json.put("exclusive_consumer_tag", consumer.tag());
                }
                if (consumer.active() && found.queue().settings().singleActiveConsumer()) {
                    json.put("single_active_consumer_tag", consumer.tag());
                }
            }
        }
        return json;
    }
}
