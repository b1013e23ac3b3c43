package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Packets.hello;
import static quarry.blackbox.Packets.hex;
import static quarry.blackbox.Packets.packet;
import static quarry.blackbox.Packets.sized;
import static quarry.blackbox.Packets.text;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MqttPacketsIT extends MqttBroker {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            five bytes of length      | 30 ff ff ff ff 01                  | 81
            a publish past 16 MiB     | 30 80 80 80 08                     | 95
            a subscribe past 128 KiB  | 82 80 80 08                        | 95
            packet type 0             | 00 00                              | 82
            a server's packet         | d0 00                              | 82
            a second connect          | 10 00                              | 82
            wrong flags               | 80 07 0001 00 000161 00            | 82
            a ping with content       | c0 01 00                           | 81
            a topic past the end      | 30 03 0009 61                      | 81
            a wildcard in a topic     | 30 04 0001 23 00                   | 90
            a topic that is not UTF-8 | 30 04 0001 ff 00                   | 90
            a topic with NUL          | 30 04 0001 00 00                   | 90
            no topic                  | 30 03 0000 00                      | 90
            QoS 2                     | 34 06 000161 0001 00               | 9b
            QoS 3                     | 36 06 000161 0001 00               | 81
            packet id 0               | 32 06 000161 0000 00               | 81
            properties past the end   | 30 04 000161 7f                    | 81
            an unknown property       | 30 06 000161 02 7f00               | 81
            a server's property       | 30 06 000161 02 0b01               | 81
            a property twice          | 30 08 000161 04 0101 0101          | 82
            alias 17                  | 30 07 000161 03 230011             | 94
            an alias that is not set  | 30 06 0000 03 230001               | 82
            a wild response topic     | 30 08 000161 04 08000123           | 82
            no filter                 | 82 03 0001 00                      | 82
            a filter past the end     | 82 06 0001 00 0009 61              | 81
            subscription id 0         | 82 09 0001 02 0b00 000161 00       | 82
            an expiry out of nothing  | e0 07 00 05 1100000009             | 82
            """)
    void aBadPacketClosesItsConnectionWithAReason(String name, String bytes, String code) throws IOException {
        try (Packets client = Packets.connect(port, 5)) {
            assertThat(client.send(bytes).readToEnd()).matches("e0.." + code + "..1f.+");
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            a publish first           | 30 03 000161                                    | ''
            a connect past 128 KiB    | 10 80 80 08                                     | ''
            a connect that is cut off | 10 07 00044d515454 04                           | ''
            the reserved flag         | 10 0c 00044d515454 04 03 0000 0000              | ''
            level 6                   | 10 0c 00044d515454 06 02 0000 0000              | 20020001
            a kept session without id | 10 0c 00044d515454 04 00 0000 0000              | 20020002
            no login                  | 10 0c 00044d515454 04 02 0000 0000              | 20020004
            enhanced authentication   | 10 11 00044d515454 05 02 0000 04 15000161 0000  | 20..008c.*
            a receive maximum of 0    | 10 10 00044d515454 05 02 0000 03 210000 0000    | 20..0082.*
            """)
    void aBadGreetingIsRefused(String name, String bytes, String answer) throws IOException {
        try (Packets client = new Packets(port)) {
            assertThat(client.send(bytes).readToEnd()).matches(answer);
        }
    }

    @Test
    void damagedPacketsNeverCauseAnErrorInTheBroker() throws IOException {
        String properties = sized("0101" + "03" + text("t") + "26" + text("k") + text("v") + "230001" + "0200000009");
        List<String> packets = List.of(
                packet("32", text("fuzz/a") + "0001" + properties + "00"),
                packet("82", "0001" + sized("0b01") + text("fuzz/+") + "01" + text("$share/g/fuzz") + "00"),
                packet("a2", "000100" + text("fuzz/+")),
                packet("e0", "04" + sized("1100000000")),
                hello(5, "ce0000", "fuzz", sized("1800000000" + "08" + text("r")) + text("fuzz") + text("will")));
        Random random = new Random(8);
        for (int i = 0; i < 300; i++) {
            String whole = packets.get(i % packets.size());
            byte[] bytes = HexFormat.of().parseHex(whole);
            // The length stays, so that the broker waits for nothing, and the login, whose failures are slowed.
            bytes[2 + random.nextInt(bytes.length - (whole.startsWith("10") ? 16 : 2))] =
                    (byte) random.nextInt(i % 2 == 0 ? 256 : 48);
            try (Packets client = whole.startsWith("10") ? new Packets(port) : Packets.connect(port, 5)) {
                client.send(HexFormat.of().formatHex(bytes) + "e000").readToEnd();
            }
        }
        try (Packets client = Packets.connect(port, 5)) {
            client.assertQuiet();
        }
    }

    @Test
    void packetsMayBeCutAtEveryByteAndFollowTheGreetingAtOnce() throws IOException {
        String publish = packet("30", text(root) + "aa".repeat(200));
        String all = hello(4, "c20000", root, "") + packet("82", "0007" + text(root) + "00") + publish;
        try (Packets cut = new Packets(port);
                Packets whole = new Packets(port)) {
            for (int i = 0; i < all.length(); i += 2) {
                cut.send(all.substring(i, i + 2));
            }
            assertThat(List.of(cut.read(), cut.read(), cut.read())).containsExactly("20020000", "9003000700", publish);
            assertThat(List.of(whole.send(all).read(), whole.read(), whole.read()))
                    .containsExactly("20020000", "9003000700", publish);
        }
    }

    @Test
    void whatIsSentJustBeforeTheSocketClosesIsStillPublished() throws Exception {
        try (Device listener = Device.connect(port).subscribe(root)) {
            try (Packets client = Packets.connect(port, 4)) {
                client.send(packet("31", text(root) + hex("1")) + packet("30", text(root) + hex("2")) + "e000");
            }
            assertThat(listener.take(2)).containsExactly("1", "2");
        }
    }

    @Test
    void aShortPropertyAfterLongOnesIsNotTakenForPayload() throws Exception {
        try (Device listener = Device.connect(port).subscribe(root);
                Packets client = Packets.connect(port, 5)) {
            client.send(packet("30", text(root) + sized("03" + text("t".repeat(200)) + "0101") + hex("payload")));

            assertThat(listener.take(1)).containsExactly("payload");
        }
    }

    @Test
    void eachFilterGetsItsOwnCodeAndEachMessageTheIdsOfItsSubscriptions() throws IOException {
        try (Packets client = Packets.connect(port, 5)) {
            String filters = text(root + "/+") + "02" + text("a/#/b") + "00" + text("$share/+/a") + "00"
                    + text("x".repeat(256)) + "00";
            assertThat(client.send(packet("82", "0001" + sized("0b05") + filters))
                            .read())
                    .isEqualTo("9007000100018f8f8f");
            client.send(packet("82", "0002" + sized("0b06") + text(root + "/#") + "01"))
                    .read();

            client.send(packet("30", text(root + "/a") + sized("230002") + "01")
                    + packet("30", text("") + sized("230002") + "02"));
            assertThat(client.read()).matches("30.." + text(root + "/a") + "04(0b050b06|0b060b05)01");
            assertThat(client.read()).matches("30.." + text(root + "/a") + ".*02");
            assertThat(client.send(packet("a2", "000300" + text(root + "/#") + text("none")))
                            .read())
                    .isEqualTo("b0050003000011");
        }
    }

    @Test
    void aPubackTellsOfNoSubscriberAndOfAFullQueue() throws Exception {
        String publish = packet("32", text(root) + "000900");
        try (Packets client = Packets.connect(port, 5);
                Packets old = Packets.connect(port, 4)) {
            assertThat(client.send(publish).read()).isEqualTo("4003000910");
            broker.client()
                    .channel()
                    .queueDeclare(root, true, false, false, Map.of("x-max-length", 1, "x-overflow", "reject-publish"));
            broker.client().channel().queueBind(root, "amq.topic", root);

            assertThat(List.of(client.send(publish + publish).read(), client.read()))
                    .containsExactly("40020009", "4003000983");
            assertThat(old.send(publish).readToEnd()).isEmpty();
        }
    }

    @Test
    void qos2OfVersion3IsCompletedAndDeliveredAsQos1() throws Exception {
        try (Device listener = Device.connect(port).subscribe(root);
                Packets client = Packets.connect(port, 4)) {
            assertThat(client.send(packet("34", text(root) + "0009")).read()).isEqualTo("50020009");
            assertThat(client.send("62020009").read()).isEqualTo("70020009");
            assertThat(listener.take().getQos().getCode()).isEqualTo(1);
        }
    }

    @Test
    void theWindowHoldsOverAllQueuesAndWhatWasNotAcknowledgedComesAgainInOrder() throws Exception {
        String greeting = hello(5, "c00000" + sized("210002" + "1100000100"), root, "");
        try (Device sender = Device.connect(port);
                Packets first = new Packets(port).greet(greeting);
                Packets second = new Packets(port)) {
            first.send(packet("82", "000100" + text(root) + "01" + text("$share/g/" + root + "/s") + "01"))
                    .read();
            sender.publish(root, "a", "b", "c");
            assertThat(List.of(first.read(), first.read())).allMatch(packet -> packet.startsWith("32"));
            sender.publish(root + "/s", "s");
            first.assertQuiet();

            second.greet(greeting);
            var own = new ArrayList<String>();
            for (int i = 0; i < 4; i++) {
                String packet = second.read();
                int end = packet.length();
                second.send("4002" + packet.substring(end - 8, end - 4));
                if (packet.contains(text(root))) {
                    own.add(packet.substring(0, 2) + packet.substring(end - 2));
                }
            }
            assertThat(own).containsExactly("3a61", "3a62", "3263");
        }
    }

    @Test
    void aSilentClientIsClosedAndItsWillPublished() throws Exception {
        try (Device listener = Device.connect(port).subscribe(root);
                Packets client = new Packets(port)) {
            long start = System.nanoTime();
            client.greet(hello(5, "c60001", root, "00" + text(root) + text("gone")));

            assertThat(client.readToEnd()).matches("e0..8d.*");
            assertThat(System.nanoTime() - start).isGreaterThan(1_400_000_000);
            assertThat(listener.take(1)).containsExactly("gone");
        }
    }
}
