package quarry.broker.report;

import quarry.queue.Subscriber;

/** What the broker counts. A name is RabbitMQ's wherever the meaning is the same. */
public enum Metric {
    // What queues and channels count comes first, which keeps their many samples short.
    MESSAGES_READY(Kind.GAUGE, "rabbitmq_queue_messages_ready", "Messages that wait for a consumer"),
    MESSAGES_UNACKNOWLEDGED(Kind.GAUGE, "rabbitmq_queue_messages_unacked", "Messages that consumers hold"),
    CONSUMERS(Kind.GAUGE, "rabbitmq_consumers", "Consumers of queues"),
    RECEIVED(Kind.COUNTER, "rabbitmq_global_messages_received_total", "Messages received from publishers"),
    DELIVERED(Kind.COUNTER, "rabbitmq_global_messages_delivered_total", "Messages delivered to consumers"),
    CONSUMED_MANUAL(
            Kind.COUNTER,
            "rabbitmq_global_messages_delivered_consume_manual_ack_total",
            "Deliveries to consumers that acknowledge"),
    CONSUMED_AUTOMATIC(
            Kind.COUNTER,
            "rabbitmq_global_messages_delivered_consume_auto_ack_total",
            "Deliveries to consumers that do not acknowledge"),
    ACKNOWLEDGED(Kind.COUNTER, "rabbitmq_global_messages_acknowledged_total", "Deliveries acknowledged by consumers"),
    REDELIVERED(Kind.COUNTER, "rabbitmq_global_messages_redelivered_total", "Deliveries marked as redelivered"),
    GOT_MANUAL(
            Kind.COUNTER,
            "rabbitmq_global_messages_delivered_get_manual_ack_total",
            "Messages got, to be acknowledged"),
    GOT_AUTOMATIC(
            Kind.COUNTER,
            "rabbitmq_global_messages_delivered_get_auto_ack_total",
            "Messages got without acknowledgement"),
    GET_EMPTY(Kind.COUNTER, "rabbitmq_global_messages_get_empty_total", "Gets that found no message"),
    ROUTED(Kind.COUNTER, "rabbitmq_global_messages_routed_total", "Copies of published messages passed to queues"),
    CONFIRMED(Kind.COUNTER, "rabbitmq_global_messages_confirmed_total", "Messages confirmed to publishers"),
    RECEIVED_TO_CONFIRM(
            Kind.COUNTER,
            "rabbitmq_global_messages_received_confirm_total",
            "Messages received from publishers that want confirms"),
    CONNECTIONS(Kind.GAUGE, "rabbitmq_connections", "Open connections"),
    CHANNELS(Kind.GAUGE, "rabbitmq_channels", "Open channels"),
    QUEUES(Kind.GAUGE, "rabbitmq_queues", "Queues"),
    MESSAGES_POSTPONED(Kind.GAUGE, "quarry_messages_postponed", "Messages that wait for a delay or a retry"),
    MESSAGES_LEAVING(
            Kind.GAUGE, "quarry_messages_leaving", "Dead letters and due messages that their targets do not have yet"),
    MESSAGE_MEMORY(Kind.GAUGE, "quarry_message_memory_bytes", "Memory that queues hold messages in"),
    CONNECTIONS_OPENED(Kind.COUNTER, "rabbitmq_connections_opened_total", "Connections opened"),
    REFUSED(Kind.COUNTER, "quarry_messages_refused_total", "Messages that a full queue refused"),
    UNROUTABLE_DROPPED(
            Kind.COUNTER,
            "rabbitmq_global_messages_unroutable_dropped_total",
            "Messages that reached no queue and were dropped"),
    UNROUTABLE_RETURNED(
            Kind.COUNTER,
            "rabbitmq_global_messages_unroutable_returned_total",
            "Messages that reached no queue and were returned"),
    DEAD_LETTERED(Kind.COUNTER, "quarry_messages_dead_lettered_total", "Dead letters passed to a queue"),
    DEAD_LETTERS_DROPPED(
            Kind.COUNTER,
            "quarry_messages_dead_letters_dropped_total",
            "Dead letters that reached no queue and were dropped"),
    DISCARDED(
            Kind.COUNTER,
            "quarry_messages_discarded_total",
            "Messages rejected, expired or over a limit in a queue without a dead-letter exchange"),
    DUPLICATES_DROPPED(Kind.COUNTER, "quarry_messages_duplicates_dropped_total", "Messages dropped as duplicates"),
    CONNECTIONS_CLOSED(Kind.COUNTER, "rabbitmq_connections_closed_total", "Connections closed"),
    CHANNELS_OPENED(Kind.COUNTER, "rabbitmq_channels_opened_total", "Channels opened"),
    CHANNELS_CLOSED(Kind.COUNTER, "rabbitmq_channels_closed_total", "Channels closed"),
    QUEUES_DECLARED(Kind.COUNTER, "rabbitmq_queues_declared_total", "Declarations of queues"),
    QUEUES_CREATED(Kind.COUNTER, "rabbitmq_queues_created_total", "Queues created"),
    QUEUES_DELETED(Kind.COUNTER, "rabbitmq_queues_deleted_total", "Queues deleted"),
    ANNOUNCEMENTS_DROPPED(
            Kind.COUNTER,
            "quarry_announcements_dropped_total",
            "Traces and events dropped because their queues fell behind");

    public enum Kind {
        COUNTER,
        GAUGE
    }

    private final Kind kind;
    private final String metricName;
    private final String description;

    Metric(Kind kind, String metricName, String description) {
        this.kind = kind;
        this.metricName = metricName;
        this.description = description;
    }

    public static Metric ofConsumer(Subscriber.Acknowledgement acknowledgement) {
        return acknowledgement == Subscriber.Acknowledgement.MANUAL ? CONSUMED_MANUAL : CONSUMED_AUTOMATIC;
    }

    public static Metric ofGet(Subscriber.Acknowledgement acknowledgement) {
        return acknowledgement == Subscriber.Acknowledgement.MANUAL ? GOT_MANUAL : GOT_AUTOMATIC;
    }

    public Kind kind() {
        return kind;
    }

    public String metricName() {
        return metricName;
    }

    public String description() {
        return description;
    }
}
