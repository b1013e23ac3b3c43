package quarry.broker;

/** What the broker counts. A name is RabbitMQ's wherever the meaning is the same. */
public enum Metric {
    CONNECTIONS(Kind.GAUGE, "rabbitmq.connections", "Open connections"),
    CHANNELS(Kind.GAUGE, "rabbitmq.channels", "Open channels"),
    QUEUES(Kind.GAUGE, "rabbitmq.queues", "Queues"),
    CONSUMERS(Kind.GAUGE, "rabbitmq.global.consumers", "Consumers"),
    MESSAGES_READY(Kind.GAUGE, "rabbitmq.queue.messages.ready", "Messages that wait for a consumer"),
    MESSAGES_UNACKNOWLEDGED(Kind.GAUGE, "rabbitmq.queue.messages.unacked", "Messages that consumers hold"),
    MESSAGES_POSTPONED(Kind.GAUGE, "quarry.messages.postponed", "Messages that wait for a delay or a retry"),
    MESSAGES_LEAVING(
            Kind.GAUGE, "quarry.messages.leaving", "Dead letters and due messages that their targets do not have yet"),
    MESSAGE_MEMORY(Kind.GAUGE, "quarry.message.memory.bytes", "Memory that queues hold messages in"),
    ALARMS(Kind.GAUGE, "quarry.alarms", "Alarms that block publishers"),
    CONNECTIONS_OPENED(Kind.COUNTER, "rabbitmq.connections.opened", "Connections opened"),
    RECEIVED(Kind.COUNTER, "rabbitmq.global.messages.received", "Messages received from publishers"),
    ROUTED(Kind.COUNTER, "rabbitmq.global.messages.routed", "Copies of published messages passed to queues"),
    CONFIRMED(Kind.COUNTER, "rabbitmq.global.messages.confirmed", "Messages confirmed to publishers"),
    REFUSED(Kind.COUNTER, "quarry.messages.refused", "Messages that a full queue refused"),
    UNROUTABLE_DROPPED(
            Kind.COUNTER,
            "rabbitmq.global.messages.unroutable.dropped",
            "Messages that reached no queue and were dropped"),
    UNROUTABLE_RETURNED(
            Kind.COUNTER,
            "rabbitmq.global.messages.unroutable.returned",
            "Messages that reached no queue and were returned"),
    DELIVERED(Kind.COUNTER, "rabbitmq.global.messages.delivered", "Messages delivered to consumers"),
    REDELIVERED(Kind.COUNTER, "rabbitmq.global.messages.redelivered", "Deliveries marked as redelivered"),
    ACKNOWLEDGED(Kind.COUNTER, "rabbitmq.global.messages.acknowledged", "Deliveries acknowledged by consumers"),
    DEAD_LETTERED(Kind.COUNTER, "quarry.messages.dead.lettered", "Dead letters passed to a queue"),
    DEAD_LETTERS_DROPPED(
            Kind.COUNTER,
            "quarry.messages.dead.letters.dropped",
            "Dead letters that reached no queue and were dropped"),
    DISCARDED(
            Kind.COUNTER,
            "quarry.messages.discarded",
            "Messages rejected, expired or over a limit in a queue without a dead-letter exchange"),
    DUPLICATES_DROPPED(Kind.COUNTER, "quarry.messages.duplicates.dropped", "Messages dropped as duplicates");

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
