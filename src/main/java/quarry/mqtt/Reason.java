package quarry.mqtt;

import quarry.message.BrokerException;

/** Version 5's reason codes, and what version 3 has for them in a CONNACK. */
enum Reason {
    SUCCESS(0x00),
    NO_MATCHING_SUBSCRIBERS(0x10),
    NO_SUBSCRIPTION_EXISTED(0x11),
    UNSPECIFIED_ERROR(0x80),
    MALFORMED_PACKET(0x81),
    PROTOCOL_ERROR(0x82),
    IMPLEMENTATION_SPECIFIC_ERROR(0x83),
    UNSUPPORTED_PROTOCOL_VERSION(0x84),
    CLIENT_IDENTIFIER_NOT_VALID(0x85),
    BAD_USER_NAME_OR_PASSWORD(0x86),
    NOT_AUTHORIZED(0x87),
    SERVER_UNAVAILABLE(0x88),
    SERVER_SHUTTING_DOWN(0x8B),
    BAD_AUTHENTICATION_METHOD(0x8C),
    KEEP_ALIVE_TIMEOUT(0x8D),
    SESSION_TAKEN_OVER(0x8E),
    TOPIC_FILTER_INVALID(0x8F),
    TOPIC_NAME_INVALID(0x90),
    TOPIC_ALIAS_INVALID(0x94),
    PACKET_TOO_LARGE(0x95),
    QUOTA_EXCEEDED(0x97),
    ADMINISTRATIVE_ACTION(0x98),
    QOS_NOT_SUPPORTED(0x9B);

    final int code;

    Reason(int code) {
        this.code = code;
    }

    static Reason of(Throwable failure) {
        if (failure instanceof Violation violation) {
            return violation.reason;
        }
        if (!(failure instanceof BrokerException refusal)) {
            return UNSPECIFIED_ERROR;
        }
        return switch (refusal.code()) {
            case FRAME_ERROR -> MALFORMED_PACKET;
            case ACCESS_REFUSED, NOT_ALLOWED -> NOT_AUTHORIZED;
            case RESOURCE_LOCKED -> SESSION_TAKEN_OVER;
            case PRECONDITION_FAILED -> QUOTA_EXCEEDED;
            case CONNECTION_FORCED -> ADMINISTRATIVE_ACTION;
            default -> UNSPECIFIED_ERROR;
        };
    }

    /** A CONNACK has fewer codes than a DISCONNECT. */
    Reason beforeConnack() {
        return switch (this) {
            case SERVER_SHUTTING_DOWN, KEEP_ALIVE_TIMEOUT, SESSION_TAKEN_OVER, ADMINISTRATIVE_ACTION ->
                SERVER_UNAVAILABLE;
            default -> this;
        };
    }

    /** Negative if version 3 only closes the socket. */
    int connackCodeOfVersion3() {
        return switch (this) {
            case SUCCESS -> 0;
            case UNSUPPORTED_PROTOCOL_VERSION -> 1;
            case CLIENT_IDENTIFIER_NOT_VALID -> 2;
            case SERVER_UNAVAILABLE, QUOTA_EXCEEDED, UNSPECIFIED_ERROR -> 3;
            case BAD_USER_NAME_OR_PASSWORD -> 4;
            case NOT_AUTHORIZED -> 5;
            default -> -1;
        };
    }

    Violation because(String cause) {
        return new Violation(this, cause);
    }
}
