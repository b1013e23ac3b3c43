package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Frames.PROTOCOL_HEADER;
import static quarry.blackbox.Frames.join;
import static quarry.blackbox.Frames.method;
import static quarry.blackbox.Frames.methods;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AMQP.Basic;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Method;
import com.rabbitmq.client.impl.AMQImpl;
import com.rabbitmq.client.impl.Frame;
import com.rabbitmq.client.impl.LongStringHelper;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Optional;

/** A client that sends exactly the bytes it is given, and reads only when it is asked to. */
final class Wire implements AutoCloseable {
    static final int CHANNEL_MAX = 2047;
    static final int FRAME_MAX = 131_072;

    /** Fixed, so that the kernel does not absorb a backlog for a client that has stopped reading. */
    private static final int RECEIVE_BUFFER_BYTES = 128 * 1024;

    private final ConnectionFactory settings;
    private final Socket socket;
    private final DataInputStream in;
    private int frameMax = FRAME_MAX;

    Wire(ConnectionFactory settings) throws IOException {
        this.settings = settings;
        socket = settings.isSSL() ? settings.getSocketFactory().createSocket() : new Socket();
        socket.setTcpNoDelay(true);
        socket.setReceiveBufferSize(RECEIVE_BUFFER_BYTES);
        socket.setSoTimeout((int) Client.PATIENCE.toMillis());
        socket.connect(new InetSocketAddress(settings.getHost(), settings.getPort()));
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    AMQP.Connection.Start greet() throws IOException {
        send(PROTOCOL_HEADER);
        return expect(AMQP.Connection.Start.class);
    }

    void authenticate(String mechanism, byte[] response) throws IOException {
        send(method(
                0,
                new AMQP.Connection.StartOk.Builder()
                        .clientProperties(settings.getClientProperties())
                        .mechanism(mechanism)
                        .response(LongStringHelper.asLongString(response))
                        .build()));
    }

    AMQP.Connection.Tune logIn() throws IOException {
        greet();
        authenticate("PLAIN", ("\0" + settings.getUsername() + "\0" + settings.getPassword()).getBytes(UTF_8));
        return expect(AMQP.Connection.Tune.class);
    }

    /** Sends {@code tune-ok} and {@code open}. */
    void tuneAndOpen(int channelMax, int frameMax, int heartbeatSeconds, String vhost) throws IOException {
        this.frameMax = frameMax;
        send(
                method(
                        0,
                        new AMQP.Connection.TuneOk.Builder()
                                .channelMax(channelMax)
                                .frameMax(frameMax)
                                .heartbeat(heartbeatSeconds)
                                .build()),
                method(0, new AMQP.Connection.Open.Builder().virtualHost(vhost).build()));
    }

    /** Does the whole handshake and opens channel 1. */
    Wire open(int frameMax, int heartbeatSeconds) throws IOException {
        logIn();
        tuneAndOpen(CHANNEL_MAX, frameMax, heartbeatSeconds, settings.getVirtualHost());
        expect(AMQP.Connection.OpenOk.class);
        openChannel(1);
        return this;
    }

    void openChannel(int channel) throws IOException {
        send(method(channel, new AMQP.Channel.Open.Builder().build()));
        expect(AMQP.Channel.OpenOk.class);
    }

    /** Takes a message on channel 1 and leaves it unacknowledged. */
    byte[] get(String queue) throws IOException {
        send(methods(new Basic.Get.Builder().queue(queue).build()));
        expect(Basic.GetOk.class);
        return readContent();
    }

    /** Sends all the parts in one write. */
    void send(byte[]... parts) throws IOException {
        socket.getOutputStream().write(join(parts));
    }

    /** Fails on a frame above the negotiated size. */
    Frame readFrame() throws IOException {
        Frame frame = Frame.readFrom(in, Integer.MAX_VALUE);
        assertThat(frame).as("a frame within %s", Client.PATIENCE).isNotNull();
        assertThat(frame.size()).as("frame size").isLessThanOrEqualTo(frameMax);
        return frame;
    }

    <T extends Method> T expect(Class<T> type) throws IOException {
        Method method = AMQImpl.readMethodFrom(read(AMQP.FRAME_METHOD).getInputStream());
        assertThat(method).isInstanceOf(type);
        return type.cast(method);
    }

    /** Reads a content header and the body that it announces. */
    byte[] readContent() throws IOException {
        long size = AMQImpl.readContentHeaderFrom(read(AMQP.FRAME_HEADER).getInputStream())
                .getBodySize();
        var body = new ByteArrayOutputStream();
        while (body.size() < size) {
            body.writeBytes(read(AMQP.FRAME_BODY).getPayload());
        }
        return body.toByteArray();
    }

    /** Skips replies until the broker closes a channel or the connection, and answers as a client should. */
    Refusal awaitRefusal() throws IOException {
        while (true) {
            Frame frame = readFrame();
            if (frame.type != AMQP.FRAME_METHOD) {
                continue;
            }
            Optional<Refusal> refusal = Refusal.in(AMQImpl.readMethodFrom(frame.getInputStream()));
            if (refusal.isPresent()) {
                confirmClose(frame.channel);
                return refusal.get();
            }
        }
    }

    /** Waits for the broker to close the socket, and returns what it sent until then. */
    byte[] awaitEnd() throws IOException {
        var rest = new ByteArrayOutputStream();
        try {
            in.transferTo(rest);
        } catch (SocketException reset) {
            // A socket that is closed with input unread ends in a reset.
        }
        return rest.toByteArray();
    }

    /** Reads whatever comes, until the socket is closed. */
    void discardInput() throws IOException {
        socket.setSoTimeout(0);
        in.transferTo(OutputStream.nullOutputStream());
    }

    /** Drops the socket without a word, like a client that crashed. */
    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void confirmClose(int channel) throws IOException {
        try {
            send(method(
                    channel,
                    channel == 0
                            ? new AMQP.Connection.CloseOk.Builder().build()
                            : new AMQP.Channel.CloseOk.Builder().build()));
        } catch (SocketException gone) {
            // A broker need not wait for the answer on a stream that it can no longer read.
        }
    }

    private Frame read(int type) throws IOException {
        Frame frame = readFrame();
        while (frame.type == AMQP.FRAME_HEARTBEAT) {
            frame = readFrame();
        }
        assertThat(frame.type).as("frame type").isEqualTo(type);
        return frame;
    }
}
