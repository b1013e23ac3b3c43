package quarry.amqp;

import org.jspecify.annotations.Nullable;
import quarry.amqp.wire.FrameWriter;
import quarry.amqp.wire.Method;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ShortString;

/** The one place where an error becomes {@code channel.close}, or on channel zero {@code connection.close}. */
final class Closes {
    private Closes() {}

    /** Checks that a client's close is well formed. Its reason is of no use to the broker. */
    static void skipFields(ByteReader arguments) {
        arguments.readShort();
        arguments.skip(arguments.readOctet());
        arguments.readInt();
        arguments.expectEnd();
    }

    static void write(FrameWriter frames, int channel, BrokerException reason, @Nullable Method cause) {
        frames.startMethod(channel, channel == 0 ? Method.CONNECTION_CLOSE : Method.CHANNEL_CLOSE)
                .writeShort(reason.code().number())
                .writeShortString(ShortString.abbreviating(String.valueOf(reason.getMessage())))
                .writeShort(cause == null ? 0 : cause.classId())
                .writeShort(cause == null ? 0 : cause.methodId());
        frames.endFrame();
    }
}
