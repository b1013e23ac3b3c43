package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged {@code quarry perf} against the packaged broker. */
@BlackBox
@QuarryOnly
class PerfIT {
    private static final String BACKLOG_QUEUE = "perf-quarry-backlog-0";

    @TempDir
    Path folder;

    private record Outcome(int exitCode, String out, String err) {
        JsonNode median() throws IOException {
            assertThat(exitCode).as(err).isZero();
            return new ObjectMapper().readTree(out).required("median");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "small, 50000, 50000",
        "fanout, 1000, 20000",
        "topic --bindings 200, 5000, 5000",
        "headers, 5000, 5000",
        "workers, 5000, 5000",
        "large, 50, 50",
        "paced, 1000, 1000",
        "get, 500, 500",
        "empty, 5000, 5000",
        "rich-headers, 2000, 2000",
        "many-channels --producers 6 --queues 6 --channels 4, 2000, 2000",
        "shuffled-acks, 2345, 2345",
        "requeue, 2000, 2000",
        "connection-churn, 20, 20",
        "queue-churn, 20, 20",
        "declare, 20, 20"
    })
    void aScenarioDeliversWhatItPublishes(String scenario, long count, long expected, Client client) throws Exception {
        Outcome outcome = perf(client, scenario + " --warm-up 0 --rounds 2 --count " + count);
        assertThat(outcome.median().required("count").asLong()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"stomp, 5000", "stomp-durable, 5000", "stomp --exchange fanout --queues 3, 15000"})
    void aStompScenarioDeliversWhatItSends(String scenario, long expected, Client client, Http http) throws Exception {
        String options = " --warm-up 0 --rounds 1 --count 5000 --port " + StompSocket.portOf(http);
        assertThat(perf(client, scenario + options).median().required("count").asLong())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "mqtt-qos0, 70000, 70000",
        "mqtt-qos1, 70000, 70000",
        "mqtt-fanout --queues 20, 300, 6000",
        "mqtt-idle-subscribed, 150, 150"
    })
    void anMqttScenarioDeliversWhatItPublishes(String scenario, int count, long expected, Client client, Http http)
            throws Exception {
        String options = " --warm-up 0 --rounds 1 --count " + count + " --port " + http.portOf("mqtt");
        assertThat(perf(client, scenario + options).median().required("count").asLong())
                .isEqualTo(expected);
    }

    @Test
    void aBacklogIsDeliveredWithWhatFollowsIt(Client client) throws Exception {
        JsonNode round =
                perf(client, "drain-while-filling --backlog 3000 --count 2000").median();
        assertThat(round.required("count").asLong()).isEqualTo(5000);
    }

    @Test
    void aDrainFindsItsFillAfterARestartAndDeletesTheQueue() throws Exception {
        try (BrokerProcess broker = new BrokerProcess()) {
            perf(broker.start(), "fill --count 3001 --producers 2").median();
            Client client = broker.restart();
            JsonNode drained = perf(client, "drain --count 3001 --producers 2").median();
            assertThat(drained.required("count").asLong()).isEqualTo(3001);

            Outcome again = perf(client, "drain --count 3001 --producers 2");
            assertThat(again.err()).contains("404 NOT_FOUND");
            assertThat(again.exitCode()).isEqualTo(1);
        }
    }

    @Test
    void aMessageTakenFromTheBacklogIsReportedAsMissing(Client client) throws Exception {
        perf(client, "fill --count 10").median();
        try (Channel channel = client.connect().createChannel()) {
            assertThat(channel.basicGet(BACKLOG_QUEUE, true)).isNotNull();
        }
        Outcome outcome = perf(client, "drain --count 10 --timeout 3");
        assertThat(outcome.err()).contains("missing deliveries: 1, such as message 0");
        assertThat(outcome.exitCode()).isEqualTo(1);
    }

    private Outcome perf(Client client, String arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(System.getProperty("quarry.command", "bin/quarry"), "perf"));
        command.addAll(List.of((arguments + " --json --uri " + client.uri()).split(" ")));
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        Process process = new ProcessBuilder(command)
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            return new Outcome(process.waitFor(), Files.readString(out), Files.readString(err));
        } finally {
            process.destroyForcibly();
        }
    }
}
