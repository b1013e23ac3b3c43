package quarry.stomp.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import quarry.Seeds;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.ShortString;

class FrameDecoderTest {
    private static final int MAX_BODY_BYTES = 100;

    private record Decoded(Command command, Map<String, String> headers, String hexBody) {}

    @Test
    void whatIsWrittenIsReadBackHoweverItIsCut() {
        Seeds.check(300, random -> {
            ByteWriter wire = new ByteWriter();
            List<Decoded> written =
                    Stream.generate(() -> writeRandom(random, wire)).limit(5).toList();
            assertThat(decode(wire.finish(), Version.V1_2, () -> 1 + random.nextInt(1 << random.nextInt(8))))
                    .isEqualTo(written);
        });
    }

    @Test
    void damagedFramesAreReadOrRefusedTheSameHoweverTheyAreCut() {
        Seeds.check(2000, random -> {
            ByteWriter wire = new ByteWriter();
            writeRandom(random, wire);
            writeRandom(random, wire);
            byte[] bytes = wire.finish();
            bytes[random.nextInt(bytes.length)] =
                    (byte) Seeds.oneOf(random, '\0', '\n', '\r', ':', '\\', '9').charValue();
            assertThat(outcomeOf(bytes, 1)).isEqualTo(outcomeOf(bytes, bytes.length));
        });
    }

    @Test
    void theFirstOfTwoHeadersCountsAndAValueMayHaveColons() {
        assertThat(headersOf("SEND\r\nid:1\r\nid:2\r\nurl:a:b\r\nurl:c\r\n\r\n\0", Version.V1_2))
                .isEqualTo(Map.of("id", "1", "url", "a:b"));
    }

    @Test
    void version10AndConnectHaveNoEscapes() {
        assertThat(headersOf("SEND\npath: c:\\new\n\n\0", Version.V1_0)).isEqualTo(Map.of("path", "c:\\new"));
        assertThat(headersOf("CONNECT\npasscode:\\n\\x\n\n\0", Version.V1_2)).isEqualTo(Map.of("passcode", "\\n\\x"));
        assertThat(headersOf("STOMP\npasscode:\\c\\x\n\n\0", Version.V1_2)).isEqualTo(Map.of("passcode", ":\\x"));
    }

    @Test
    void noTextEndsItsHeaderOrFrameInAnyVersion() {
        for (Version version : Version.values()) {
            ByteWriter wire = new ByteWriter();
            new FrameWriter(wire, version)
                    .start(Command.MESSAGE)
                    .name(ShortString.of("a:\n"))
                    .text("\n\n\0ERROR\r\nb:c".getBytes(UTF_8))
                    .endLine()
                    .endWithoutBody();
            assertThat(headersOf(new String(wire.finish(), UTF_8), version)).hasSize(1);
        }
    }

    @Test
    void numbersAreWrittenUnsigned() {
        for (long number : new long[] {0, 9, 10, 1234567890123L, Long.MAX_VALUE, Long.MIN_VALUE, -1}) {
            ByteWriter text = new ByteWriter(0);
            Digits.write(text, number);
            assertThat(new String(text.finish(), UTF_8)).isEqualTo(Long.toUnsignedString(number));
        }
    }

    static List<Map.Entry<String, String>> refusals() {
        return List.of(
                Map.entry("GET / HTTP/1.1", "unknown command 'GET / HTTP/1'"),
                Map.entry("send\n", "unknown command 'send'"),
                Map.entry("SEND\nname\n", "no colon"),
                Map.entry("SEND\na:\\t\n", "backslash"),
                Map.entry("SEND\na:b\\\n", "backslash"),
                Map.entry("SEND\na:b\0", "ends before the empty line"),
                Map.entry("SEND\n" + "n".repeat(256) + ":\n", "name is longer than 255"),
                Map.entry("SEND\n" + "a:b\n".repeat(FrameDecoder.MAX_HEADERS + 1), "more than 256 headers"),
                Map.entry("SEND\na:" + "\r".repeat(FrameDecoder.MAX_HEAD_BYTES), "headers are longer than 65536"),
                Map.entry("SEND\ncontent-length:-1\n\n", "not a number"),
                Map.entry("SEND\ncontent-length:" + "9".repeat(20) + "\n\n", "not a number"),
                Map.entry("SEND\ncontent-length:4294967297\n\n", "longer than 100 bytes"),
                Map.entry("SEND\n\n" + "x".repeat(MAX_BODY_BYTES + 1), "longer than 100 bytes"),
                Map.entry("SEND\ncontent-length:1\n\nab", "longer than its content-length"));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("refusals")
    void aFaultIsNamedWithoutWaitingForTheRestOfTheFrame(Map.Entry<String, String> refusal) {
        assertThatThrownBy(() -> decode(refusal.getKey().getBytes(UTF_8), Version.V1_2, () -> 7))
                .isInstanceOf(BrokerException.class)
                .hasMessageContaining(refusal.getValue());
    }

    private static Decoded writeRandom(Random random, ByteWriter wire) {
        wire.writeBytes(Seeds.oneOf(random, "", "\n", "\r\n\n").getBytes(UTF_8));
        Command command = Seeds.oneOf(random, Command.SEND, Command.UNSUBSCRIBE, Command.MESSAGE);
        FrameWriter frame = new FrameWriter(wire, Version.V1_2).start(command);
        Map<String, String> headers = new LinkedHashMap<>();
        for (int count = random.nextInt(12); count > 0; count--) {
            String name = Seeds.oneOf(random, "id", "destination", "x" + randomText(random));
            String value = randomText(random);
            headers.putIfAbsent(name, value);
            frame.name(ShortString.of(name)).text(value.getBytes(UTF_8)).endLine();
        }
        byte[] body = random.nextBoolean()
                ? Seeds.bytes(random, MAX_BODY_BYTES)
                : randomText(random).getBytes(UTF_8);
        if (random.nextBoolean() || new String(body, UTF_8).contains("\0")) {
            headers.put("content-length", Integer.toString(body.length));
            frame.startBody(body.length);
        } else {
            frame.endLine();
        }
        wire.writeBytes(body);
        frame.end();
        return new Decoded(command, headers, HexFormat.of().formatHex(body));
    }

    private static String randomText(Random random) {
        return Stream.generate(() -> Seeds.oneOf(random, "c", "n", ":", "\\", "\n", "\r", " ", "é", "😀"))
                .limit(random.nextInt(6))
                .collect(Collectors.joining());
    }

    private static Object outcomeOf(byte[] bytes, int pieceBytes) {
        try {
            return decode(bytes, Version.V1_2, () -> pieceBytes);
        } catch (BrokerException refusal) {
            return refusal.getMessage();
        }
    }

    private static Map<String, String> headersOf(String wire, Version version) {
        List<Decoded> frames = decode(wire.getBytes(UTF_8), version, () -> 1);
        assertThat(frames).hasSize(1);
        return frames.get(0).headers;
    }

    private static List<Decoded> decode(byte[] wire, Version version, IntSupplier pieceBytes) {
        FrameDecoder decoder = new FrameDecoder(0);
        decoder.agreeOn(version, MAX_BODY_BYTES);
        List<Decoded> frames = new ArrayList<>();
        for (int at = 0; at < wire.length; ) {
            int length = Math.min(pieceBytes.getAsInt(), wire.length - at);
            decoder.append(ByteBuffer.wrap(wire, at, length));
            at += length;
            while (decoder.peek() != null) {
                // A frame that waits must survive the buffer's moves.
                decoder.shrink();
                frames.add(describe(decoder.peek()));
                decoder.consume();
            }
        }
        return frames;
    }

    private static Decoded describe(Frame frame) {
        Map<String, String> headers = new LinkedHashMap<>();
        for (int number = 0; number < frame.headerCount(); number++) {
            headers.put(frame.name(number).toString(), new String(rest(frame.value(number)), UTF_8));
        }
        return new Decoded(frame.command(), headers, HexFormat.of().formatHex(rest(frame.body())));
    }

    private static byte[] rest(ByteReader reader) {
        return reader.readBytes(reader.remaining());
    }
}
