package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.HexFormat;

/** A raw MQTT socket, for what no client would send. Packets are written and read in hexadecimal. */
final class Packets implements AutoCloseable {
    private static final HexFormat HEX = HexFormat.of();

    private final Socket socket;
    private final DataInputStream in;

    Packets(int port) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout((int) Client.PATIENCE.toMillis());
        in = new DataInputStream(socket.getInputStream());
    }

    /** Logs in as guest with a clean session and no keep-alive. */
    static Packets connect(int port, int level) throws IOException {
        return new Packets(port).greet(hello(level, "c20000", Device.name(), ""));
    }

    Packets greet(String hello) throws IOException {
        assertThat(send(hello).read()).matches("20..0.00.*");
        return this;
    }

    /** A CONNECT. The options are its flags and keep-alive, and the will is all of its fields. */
    static String hello(int level, String options, String id, String will) {
        String properties = level == 5 && options.length() == 6 ? "00" : "";
        return packet(
                "10",
                text("MQTT") + "0" + level + options + properties + text(id) + will + text("guest") + text("guest"));
    }

    static String hex(String text) {
        return HEX.formatHex(text.getBytes(UTF_8));
    }

    static String text(String text) {
        return "%04x".formatted(hex(text).length() / 2) + hex(text);
    }

    static String packet(String firstByte, String content) {
        return firstByte + sized(content);
    }

    static String sized(String content) {
        var length = new StringBuilder();
        int rest = content.length() / 2;
        for (; rest > 127; rest >>= 7) {
            length.append("%02x".formatted((rest & 127) | 128));
        }
        return length + "%02x".formatted(rest) + content;
    }

    Packets send(String hex) throws IOException {
        socket.getOutputStream().write(HEX.parseHex(hex.replace(" ", "")));
        return this;
    }

    String read() throws IOException {
        var packet = new ByteArrayOutputStream();
        packet.write(in.readUnsignedByte());
        int length = 0;
        for (int shift = 0, digit = 128; digit > 127; shift += 7) {
            digit = in.readUnsignedByte();
            packet.write(digit);
            length |= (digit & 127) << shift;
        }
        packet.write(in.readNBytes(length));
        return HEX.formatHex(packet.toByteArray());
    }

    /** All that comes until the broker closes the socket. */
    String readToEnd() throws IOException {
        var rest = new ByteArrayOutputStream();
        try {
            in.transferTo(rest);
        } catch (SocketException reset) {
            // The broker closed it with something unread.
        }
        return HEX.formatHex(rest.toByteArray());
    }

    /** Fails if anything comes before the answer to a ping. */
    void assertQuiet() throws IOException {
        assertThat(send("c000").read()).isEqualTo("d000");
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
