package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Frames.bytes;
import static quarry.blackbox.Frames.frame;

import java.util.ArrayList;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@BlackBox
@QuarryOnly
class LogIT {
    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    @Test
    void eachConnectionErrorIsOneLineWithItsCauseAndOrdinaryWorkIsNone() throws Exception {
        Client client = broker.start();
        String address = "127.0.0.1:" + client.uri().getPort();
        eventually()
                .untilAsserted(() -> assertThat(broker.log())
                        .filteredOn(line -> line.contains(address))
                        .hasSize(1));
        client.drain(client.queue("ordinary"));
        int linesAtStart = broker.log().size();
        var causes = new ArrayList<String>();
        ThrowingConsumer<String> expectLine = cause -> {
            causes.add(cause);
            eventually().until(() -> broker.log().size() >= linesAtStart + causes.size());
        };

        Wire wrongProtocol = client.socket();
        wrongProtocol.send("GET / HTTP/1.1\r\n\r\n".getBytes(UTF_8));
        expectLine.accept("header");

        assertThatIOException().isThrownBy(() -> client.connect(settings -> settings.setPassword("hunter2")));
        expectLine.accept("guest");

        client.connect().close();
        client.drain(client.queue("ordinary"));

        Wire malformed = client.wire();
        malformed.send(frame(9, 1, bytes()));
        malformed.awaitRefusal();
        malformed.close();
        expectLine.accept("FRAME_ERROR");

        client.socket().open(Wire.FRAME_MAX, 1);
        expectLine.accept("heartbeat");

        assertThatIOException().isThrownBy(() -> client.connect(settings -> settings.setVirtualHost("two\nlines")));
        expectLine.accept("lines");

        assertThat(broker.log().stream().skip(linesAtStart))
                .zipSatisfy(
                        causes,
                        (line, cause) ->
                                assertThat(line).containsIgnoringCase(cause).contains("127.0.0.1"))
                .noneMatch(line -> line.contains("hunter2"));
    }
}
