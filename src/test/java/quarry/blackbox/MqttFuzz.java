package quarry.blackbox;

import static quarry.blackbox.Packets.hex;
import static quarry.blackbox.Packets.sized;
import static quarry.blackbox.Packets.text;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import quarry.broker.Broker;
import quarry.broker.SessionFuzz;
import quarry.mqtt.Mqtt;
import quarry.protocol.Protocol;

/** A part is a packet without its length. */
public final class MqttFuzz extends SessionFuzz {
    private static final HexFormat HEX = HexFormat.of();
    private static final String GUEST = text("guest") + text("guest");

    @Override
    protected Protocol protocol(Broker broker) {
        return new Mqtt(broker, Optional.empty(), 60);
    }

    @Override
    protected byte[] login(int options) {
        String terms = (options & NEWER) != 0 ? "05c20000" + sized("220005") : "04c20000";
        return frame(HEX.parseHex("10" + text("MQTT") + terms + text("device") + text(USER) + text(USER)));
    }

    @Override
    protected boolean isWelcome(String answers) {
        return answers.length() >= 4 && answers.charAt(0) == 0x20 && answers.charAt(3) == 0;
    }

    @Override
    protected byte[] frame(byte[] part) {
        return HEX.parseHex(Packets.packet(HEX.formatHex(part, 0, 1), HEX.formatHex(part, 1, part.length)));
    }

    @Override
    protected byte[] goodbye() {
        return HEX.parseHex("e000");
    }

    @Override
    public List<byte[]> seeds() {
        String content = "0101" + "020000003c" + "03" + text("text/plain") + "08" + text("a/reply") + "09" + text("id")
                + "26" + text("name") + text("value");
        List<byte[]> older = parts(
                "820001" + text("a/+") + "01" + text("#") + "00",
                "32" + text("a/b") + "0002" + hex(ECHO),
                "",
                "400001",
                "31" + text("a/c") + hex("kept"),
                "a20003" + text("a/+"),
                "c0",
                "34" + text("a/b") + "0004" + hex("once"),
                "620004");
        List<byte[]> newer = parts(
                "820001" + sized("0b07") + text("a/#") + "2d",
                "33" + text("a/b") + "0002" + sized(content + "230001") + hex(ECHO),
                "30" + text("") + sized("230001") + hex("by alias"),
                "820003" + "00" + text("+/b") + "01" + text("$share/g/a/b") + "01",
                "",
                "400001" + "80" + sized("1f" + text("why")),
                "a20004" + "00" + text("a/#"),
                "e004" + sized("1100000000"));
        List<byte[]> lasting = parts(
                "10" + text("MQTT") + "05ec003c" + sized("1100000001" + "210002" + "2700000100" + "220002" + "1701")
                        + text("lasting") + sized("1800000001" + content) + text("a/will") + text("gone") + GUEST,
                "820001" + "00" + text("a/#") + "01",
                "32" + text("a/b") + "0002" + "00" + hex(ECHO),
                "",
                "e004");
        List<byte[]> oldest =
                parts("10" + text("MQIsdp") + "03c6003c" + text("old") + text("a/w") + text("w") + GUEST, "");
        return List.of(
                session(LOGGED_IN, older),
                session(LOGGED_IN | NEWER, newer),
                unframed(LOGGED_IN, older),
                unframed(LOGGED_IN | NEWER, newer),
                session(0, lasting),
                session(0, oldest),
                unframed(0, lasting));
    }

    private static List<byte[]> parts(String... packets) {
        return Stream.of(packets).map(HEX::parseHex).toList();
    }
}
