package quarry.operations;

import java.util.Comparator;

/** Something that drops or strands messages. */
public record Finding(Kind kind, String vhost, String name, String problem) {
    static final Comparator<Finding> WORST_FIRST = Comparator.<Finding, Severity>comparing(one -> one.kind.severity)
            .thenComparing(Finding::vhost)
            .thenComparing(Finding::name)
            .thenComparing(Finding::kind);

    public enum Severity {
        ERROR,
        WARNING
    }

    public enum Subject {
        QUEUE,
        EXCHANGE,
        CONSUMER
    }

    public enum Kind {
        DEAD_LETTER_EXCHANGE_MISSING(
                Severity.ERROR,
                Subject.QUEUE,
                "Declare the exchange and bind a queue to it, or correct the queue's argument or policy."),
        DEAD_LETTER_EXCHANGE_ROUTES_NOWHERE(
                Severity.ERROR, Subject.QUEUE, "Bind a queue to the exchange, or correct the dead-letter routing key."),
        DEAD_LETTERS_DROPPED(
                Severity.ERROR,
                Subject.QUEUE,
                "The log names their routing key. Bind a queue for it, one in which they have not died before."),
        DEAD_LETTERS_STUCK(
                Severity.ERROR,
                Subject.QUEUE,
                "Browse the queue to see them. Bind a queue for their key, or make room in the one that is bound."),
        EXCHANGE_PLUGIN_UNAVAILABLE(
                Severity.ERROR,
                Subject.EXCHANGE,
                "Start every node with a working plugin for the exchange's type, or delete the exchange."),
        ALTERNATE_EXCHANGE_MISSING(
                Severity.WARNING,
                Subject.EXCHANGE,
                "Declare the alternate exchange and bind a queue to it, or correct the argument or policy."),
        UNROUTABLE_PUBLISHES(
                Severity.WARNING,
                Subject.EXCHANGE,
                "Try the publishers' keys with explain_route. Add the missing queue or binding, or publish as mandatory."),
        GROWING_WITHOUT_CONSUMERS(
                Severity.WARNING,
                Subject.QUEUE,
                "Start a consumer. If nobody needs the messages, delete the queue or limit its length."),
        CONSUMER_NOT_ACKNOWLEDGING(
                Severity.WARNING,
                Subject.CONSUMER,
                "Unless its work takes this long, make it acknowledge. Closing its connection requeues the messages."),
        QUEUE_PAUSED(Severity.WARNING, Subject.QUEUE, "Resume the queue when the reason for the pause is gone.");

        public final Severity severity;
        public final Subject subject;
        public final String advice;

        Kind(Severity severity, Subject subject, String advice) {
            this.severity = severity;
            this.subject = subject;
            this.advice = advice;
        }
    }
}
