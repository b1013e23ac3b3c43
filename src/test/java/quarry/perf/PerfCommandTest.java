package quarry.perf;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PerfCommandTest {
    private ServerSocket silentServer;

    @BeforeEach
    void listen() throws IOException {
        silentServer = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    }

    @AfterEach
    void stopListening() throws IOException {
        silentServer.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "smal | no scenario is called 'smal'",
                "--size 7 | --size must be from 8 to 16777216, not 7",
                "paced --size 8 | --size must be from 16",
                "durable --prefetch 99 | --ack-every cannot exceed --prefetch",
                "durable --tx-size 10 | --tx-size needs --confirm-window 0",
                "fanout --consumers 3 | --consumers must be from 20",
                "--count 5 --duration 1 | either --count or --duration",
                "fill --rounds 2 | a fill needs a --count, --rounds 1",
                "tls | the scenario tls needs an amqps:// URI",
                "--ca ca.pem | --ca needs an amqps:// URI",
                "empty --rate 5 | --size must be from 16",
                "requeue --consumers 2 | --requeue needs",
                "many-vhosts --producers 3 | --vhosts needs",
                "--backlog 5 | --backlog needs",
                "--pending 5 | --pending needs --delay",
                "--duration NaN | --duration must be above 0",
                "--exchange ring | --exchange",
                "--broker-pid 999999999 | there is no process 999999999",
                "--compare absent.jsonl absent.jsonl | there is no file absent.jsonl",
                "--compare LICENSE LICENSE | cannot read results from LICENSE"
            })
    void aWrongOptionIsNamed(String arguments, String complaint) {
        assertEnds(2, complaint, runAgainstServer(arguments));
    }

    @Test
    void aWrongUriIsRefusedWithoutShowingItsPassword() {
        Outcome outcome = Outcome.of("--uri http://me:secret@127.0.0.1:" + silentServer.getLocalPort());
        assertEnds(2, "--uri must look like", outcome);
        assertFalse(outcome.err().contains("secret"));
    }

    @Test
    void aSilentBrokerTimesOut() {
        assertEnds(1, "the broker made no progress for 1 s", runAgainstServer("small"));
    }

    private Outcome runAgainstServer(String arguments) {
        return Outcome.of(arguments + " --timeout 1 --uri amqp://127.0.0.1:" + silentServer.getLocalPort());
    }

    private static void assertEnds(int exitCode, String complaint, Outcome outcome) {
        assertTrue(outcome.err().contains(complaint), outcome.err());
        assertEquals(exitCode, outcome.exitCode());
        assertEquals("", outcome.out());
    }
}
