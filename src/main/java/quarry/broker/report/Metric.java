package quarry.broker.report;

import quarry.queue.Subscriber;

/** What the broker counts. A name is RabbitMQ's wherever the meaning is the same. */
public enum Metric {
    // What queues and channels count comes first, which keeps their many samples short.
    MESSAGES_READY(Kind.GAUGE, "rabbitmq.queue.messages.ready", "Messages that wait for a consumer"),
    MESSAGES_UNACKNOWLEDGED(Kind.GAUGE, "rabbitmq.queue.messages.unacked", "Messages that consumers hold"),
    CONSUMERS(Kind.GAUGE, "rabbitmq.global.consumers", "Consumers"),
    RECEIVED(Kind.COUNTER, "rabbitmq.global.messages.received", "Messages received from publishers"),
    DELIVERED(Kind.COUNTER, "rabbitmq.global.messages.delivered", "Messages delivered to consumers"),
    CONSUMED_MANUAL(
            Kind.COUNTER,
            "rabbitmq.global.messages.delivered.consume.manual.ack",
            "Deliveries to consumers that acknowledge"),
    CONSUMED_AUTOMATIC(
            Kind.COUNTER,
            "rabbitmq.global.messages.delivered.consume.auto.ack",
            "Deliveries to consumers that do not acknowledge"),
    ACKNOWLEDGED(Kind.COUNTER, "rabbitmq.global.messages.acknowledged", "Deliveries acknowledged by consumers"),
    REDELIVERED(Kind.COUNTER, "rabbitmq.global.messages.redelivered", "Deliveries marked as redelivered"),
    GOT_MANUAL(Kind.COUNTER, "rabbitmq.global.messages.delivered.get.manual.ack", "Messages got, to be acknowledged"),
    GOT_AUTOMATIC(
            Kind.COUNTER, "rabbitmq.global.messages.delivered.get.auto.ack", "Messages got without acknowledgement"),
    GET_EMPTY(Kind.COUNTER, "rabbitmq.global.messages.get.empty", "Gets that found no message"),
    ROUTED(Kind.COUNTER, "rabbitmq.global.messages.routed", "Copies of published messages passed to queues"),
    CONFIRMED(Kind.COUNTER, "rabbitmq.global.messages.confirmed", "Messages confirmed to publishers"),
    CONNECTIONS(Kind.GAUGE, "rabbitmq.connections", "Open connections"),
    CHANNELS(Kind.GAUGE, "rabbitmq.channels", "Open channels"),
    QUEUES(Kind.GAUGE, "rabbitmq.queues", "Queues"),
    MESSAGES_POSTPONED(Kind.GAUGE, "quarry.messages.postponed", "Messages that wait for a delay or a retry"),
    MESSAGES_LEAVING(
            Kind.GAUGE, "quarry.messages.leaving", "Dead letters and due messages that their targets do not have yet"),
    MESSAGE_MEMORY(Kind.GAUGE, "quarry.message.memory.bytes", "Memory that queues hold messages in"),
    ALARMS(Kind.GAUGE, "quarry.alarms", "Alarms that block publishers"),
    CONNECTIONS_OPENED(Kind.COUNTER, "rabbitmq.connections.opened", "Connections opened"),
    REFUSED(Kind.COUNTER, "quarry.messages.refused", "Messages that a full queue refused"),
    UNROUTABLE_DROPPED(
            Kind.COUNTER,
            "rabbitmq.global.messages.unroutable.dropped",
            "Messages that reached no queue and were dropped"),
    UNROUTABLE_RETURNED(
            Kind.COUNTER,
            "rabbitmq.global.messages.unroutable.returned",
            "Messages that reached no queue and were returned"),
    DEAD_LETTERED(Kind.COUNTER, "quarry.messages.dead.lettered", "Dead letters passed to a queue"),
    DEAD_LETTERS_DROPPED(
            Kind.COUNTER,
            "quarry.messages.dead.letters.dropped",
            "Dead letters that reached no queue and were dropped"),
    DISCARDED(
            Kind.COUNTER,
            "quarry.messages.discarded",
            "Messages rejected, expired or over a limit in a queue without a dead-letter exchange"),
    DUPLICATES_DROPPED(Kind.COUNTER, "quarry.messages.duplicates.dropped", "Messages dropped as duplicates"),
    CONNECTIONS_CLOSED(Kind.COUNTER, "rabbitmq.connections.closed", "Connections closed"),
    CHANNELS_OPENED(Kind.COUNTER, "rabbitmq.channels.opened", "Channels opened"),
    CHANNELS_CLOSED(Kind.COUNTER, "rabbitmq.channels.closed", "Channels closed"),
    QUEUES_DECLARED(Kind.COUNTER, "rabbitmq.queues.declared", "Declarations of queues"),
    QUEUES_CREATED(Kind.COUNTER, "rabbitmq.queues.created", "Queues created"),
    QUEUES_DELETED(Kind.COUNTER, "rabbitmq.queues.deleted", "Queues deleted"),
    ANNOUNCEMENTS_DROPPED(
            Kind.COUNTER, "quarry.announcements.dropped", "Traces and events dropped because their queues fell behind");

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
