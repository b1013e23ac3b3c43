package quarry.mqtt;

import io.netty.handler.codec.mqtt.MqttMessageType;
import org.jspecify.annotations.Nullable;
import quarry.broker.UnfinishedBytes;
import quarry.message.Message;
import quarry.mqtt.wire.PacketDecoder;

/** A client's packets. One that is too large is refused as soon as its length is known. */
final class PacketReader extends PacketDecoder {
    /** Of a whole PUBLISH, as on RabbitMQ. */
    static final int MAX_PUBLISH_BYTES = Message.MAX_BODY_BYTES;

    /** Of any other packet, and so of all that a client can make the broker hold before its login. */
    private static final int MAX_CONTROL_BYTES = 128 * 1024;

    /** More than ordinary reads make it take. */
    private static final int HUGE_BUFFER_BYTES = 1024 * 1024;

    private @Nullable UnfinishedBytes budget;
    private int chargedBytes;

    /** The client has logged in, and may send large packets. */
    void chargeTo(UnfinishedBytes unfinished) {
        budget = unfinished;
    }

    boolean isPublish() {
        return firstByte() >> 4 == MqttMessageType.PUBLISH.value();
    }

    @Override
    protected void announced(int size) {
        int limit = budget != null && isPublish() ? MAX_PUBLISH_BYTES : MAX_CONTROL_BYTES;
        if (size > limit) {
            throw Reason.PACKET_TOO_LARGE.because("a packet of " + size + " bytes is larger than " + limit);
        }
        charge(size <= Math.max(MAX_CONTROL_BYTES, bufferedBytes()) ? 0 : buffer.length);
    }

    private void charge(int bytes) {
        if (budget != null && bytes != chargedBytes) {
            budget.giveBack(chargedBytes);
            chargedBytes = 0;
            if (bytes > 0) {
                budget.take(bytes);
                chargedBytes = bytes;
            }
        }
    }

    /** One large packet must not leave its buffer with every client that has sent one. */
    void shrinkIfHuge() {
        if (buffer.length > HUGE_BUFFER_BYTES && chargedBytes == 0) {
            shrink();
        }
    }

    void discard() {
        charge(0);
        position = end;
        shrink();
    }
}
