package quarry.mqtt;

import io.netty.handler.codec.mqtt.MqttMessageType;
import io.vertx.core.Future;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.broker.Channel;
import quarry.broker.Publisher.IfUnroutable;
import quarry.broker.Session;
import quarry.message.ByteReader;
import quarry.message.Message;

/**
 * What one client publishes, and the acknowledgements, which follow the broker's confirms.
 *
 * <p>A retained message is stored before it is routed, so that a new subscriber gets it one way or the other. What comes
 * behind it in the same read is held with it, and all of that costs one sync.
 */
final class Publishes {
    // An answer is a packet id, which is zero if none is wanted, and these.
    private static final int PACKET_ID = 0xFFFF;
    private static final int BY_PUBREC = 1 << 16;
    private static final int UNROUTED = 1 << 17;

    /** There is no message if a plugin has refused it. */
    private record Held(@Nullable Message message, int answer, boolean isAdmitted) {}

    private final Connection connection;
    private final Session session;
    private final Channel channel;
    private final PublishReader reader;
    private final List<Held> held = new ArrayList<>();

    /** One for each publish since confirms began, of which the first so many are given. */
    private final IntList answers = new IntArrayList(0);

    private int answeredCount;
    private boolean confirming;

    Publishes(Connection connection, Session session, Channel channel) {
        this.connection = connection;
        this.session = session;
        this.channel = channel;
        this.reader = new PublishReader(connection.isVersion5());
        channel.publisher().dropWhatPluginsRefuse();
    }

    void publish(int firstByte, ByteReader packet) {
        Publish publish = reader.read(firstByte, packet);
        int answer = reader.packetId() | (publish.qos() == 2 ? BY_PUBREC : 0);
        Message message = Inbound.toMessage(publish, connection.idIfNoLocal(), session.nowMillis());
        if (publish.retain()) {
            held.add(new Held(session.admit(message), answer, true));
        } else if (isHolding()) {
            held.add(new Held(message, answer, false));
        } else {
            channel.publisher().publish(message, expect(answer));
        }
    }

    boolean isHolding() {
        return !held.isEmpty();
    }

    /** No packet may be handled until it completes, and then {@link #routeHeld} must follow. */
    Future<Void> retainHeld() {
        return session.retain(held.stream()
                .filter(Held::isAdmitted)
                .flatMap(one -> Stream.ofNullable(one.message))
                .filter(message -> message.exchange().equals(Inbound.EXCHANGE))
                .toList());
    }

    void routeHeld() {
        for (Held one : held) {
            if (one.message == null) {
                expect(one.answer);
                channel.publisher().refuseNext();
            } else if (one.isAdmitted) {
                channel.publisher().publishAdmitted(one.message, expect(one.answer));
            } else {
                channel.publisher().publish(one.message, expect(one.answer));
            }
        }
        held.clear();
    }

    private IfUnroutable expect(int answer) {
        if (answer != 0 && !confirming) {
            session.flush();
            channel.selectConfirms();
            confirming = true;
        }
        if (confirming) {
            answers.add(answer);
        }
        return answer != 0 && connection.isVersion5() ? IfUnroutable.RETURN : IfUnroutable.DROP;
    }

    /** The message that is just being published has reached no queue. */
    void returned() {
        int last = answers.size() - 1;
        answers.set(last, answers.getInt(last) | UNROUTED);
    }

    void confirmed(long count) {
        for (long i = 0; i < count; i++) {
            int answer = answers.getInt(answeredCount++);
            acknowledge(answer, (answer & UNROUTED) == 0 ? Reason.SUCCESS : Reason.NO_MATCHING_SUBSCRIBERS);
        }
        if (2 * answeredCount >= answers.size()) {
            answers.removeElements(0, answeredCount);
            answeredCount = 0;
        }
    }

    void refused() {
        int answer = answers.getInt(answeredCount++);
        if (answer != 0 && !connection.isVersion5()) {
            // Version 3 cannot say no, and its clients send again only on a new connection.
            connection.failSoon(
                    Reason.IMPLEMENTATION_SPECIFIC_ERROR.because("a full queue or a plugin has refused a message"));
        } else {
            acknowledge(answer, Reason.IMPLEMENTATION_SPECIFIC_ERROR);
        }
    }

    private void acknowledge(int answer, Reason reason) {
        if (answer != 0) {
            MqttMessageType type = (answer & BY_PUBREC) == 0 ? MqttMessageType.PUBACK : MqttMessageType.PUBREC;
            connection.acknowledge(type, answer & PACKET_ID, reason);
        }
    }
}
