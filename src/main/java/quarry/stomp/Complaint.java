package quarry.stomp;

import quarry.stomp.wire.Frame;
import quarry.stomp.wire.Header;

/**
 * What is wrong with a frame that has been left without effect. As on RabbitMQ, the client gets an ERROR and keeps its
 * connection, which a {@code BrokerException} would end.
 */
final class Complaint extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String title;
    final String detail;

    Complaint(String title, String detail) {
        super(title + ": " + detail, null, false, false);
        this.title = title;
        this.detail = detail;
    }

    static Complaint missing(String title, Frame frame, Header header) {
        return new Complaint(title, "\"%s\" must include a '%s' header".formatted(frame.command(), header));
    }

    static Complaint invalid(Header header, String expected) {
        return new Complaint("Invalid header", "'%s' must be %s".formatted(header, expected));
    }
}
