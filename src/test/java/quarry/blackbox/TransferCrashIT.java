package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_BASIC;
import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Http.path;

import java.net.http.HttpResponse.BodyHandlers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import quarry.message.Message;

/** Moves and redrives on a broker that is killed, or that has little memory. */
@BlackBox
@QuarryOnly
class TransferCrashIT {
    /** Enough for some fifty batches, so that a kill comes long before the last. */
    private static final int MESSAGES = 50_000;

    private static final int BODY_BYTES = 2048;

    @AutoClose
    private final BrokerProcess broker = new BrokerProcess();

    private Client client;

    @Test
    void anInterruptionLosesRepeatsAndReordersNothing() throws Exception {
        client = broker.start();
        String dead = client.queue();
        String work = declareQueue(client, deadLetteringTo(dead, Map.of()));
        String aside = client.queue();
        for (int number = 0; number < MESSAGES; number++) {
            byte[] body = ByteBuffer.allocate(BODY_BYTES).putInt(number).array();
            client.channel().basicPublish("", work, MINIMAL_PERSISTENT_BASIC, body);
        }
        client.awaitConfirms();
        var rejecter = client.newChannel();
        rejecter.basicConsume(
                work, (tag, got) -> rejecter.basicReject(got.getEnvelope().getDeliveryTag(), false), tag -> {});
        client.awaitDepth(dead, MESSAGES);
        rejecter.close();
        // A crash would repeat dead letters whose departure is not stored yet.
        client = broker.restart();
        broker.http().put(path("queues", "/", dead, "pause"), null);

        killInTheMiddleAndFinish(dead, "redrive", work);
        String halfway = client.queue();
        killInTheMiddleAndFinish(work, "move", halfway);
        deleteTheMoverInTheMiddleAndFinish(halfway, aside);

        assertThat(client.depth(aside)).isEqualTo(MESSAGES);
        List<Integer> numbers = Collections.synchronizedList(new ArrayList<>());
        client.channel()
                .basicConsume(
                        aside,
                        true,
                        (tag, got) -> numbers.add(ByteBuffer.wrap(got.getBody()).getInt()),
                        tag -> {});
        eventually().until(() -> numbers.size() == MESSAGES);
        assertThat(numbers).isEqualTo(IntStream.range(0, MESSAGES).boxed().toList());
        assertThat(broker.http().get(path("queues", "/", dead)).get("paused").asBoolean())
                .as("the pause, after the crashes")
                .isTrue();
    }

    private void killInTheMiddleAndFinish(String source, String operation, String destination) throws Exception {
        Runnable request =
                () -> broker.http().post(path("queues", "/", source, operation), Map.of("destination", destination));
        CompletableFuture<Void> interrupted = CompletableFuture.runAsync(request);
        eventually().until(() -> client.depth(destination) > MESSAGES / 10);
        client = broker.killAndRestart();

        assertThat(interrupted).failsWithin(Client.PATIENCE);
        assertThat(client.depth(source)).as("left by the %s", operation).isBetween(1, MESSAGES - MESSAGES / 10);
        assertThat(client.depth(source) + client.depth(destination)).isEqualTo(MESSAGES);
        request.run();
        assertThat(client.depth(source)).isZero();
    }

    private void deleteTheMoverInTheMiddleAndFinish(String source, String destination) throws Exception {
        String move = path("queues", "/", source, "move");
        Http mover = broker.http().user("management", "/");
        var answer = CompletableFuture.supplyAsync(() -> mover.send("POST", move, Map.of("destination", destination)));
        eventually().until(() -> client.depth(destination) > 0);
        broker.http().delete(path("users", mover.name()));

        assertThat(answer.join().reason()).endsWith("is deleted");
        eventually().until(() -> client.depth(source) + client.depth(destination) == MESSAGES);
        broker.http().post(move, Map.of("destination", destination));
    }

    @Test
    @JvmOnly
    void theLargestMessagesAreMovedAndBrowsedInAHeapThatHoldsFewOfThem() throws Exception {
        broker.set("JAVA_OPTS", "-Xmx256m");
        client = broker.start();
        String source = client.queue("small ones first");
        String destination = client.queue();
        for (int i = 0; i < 24; i++) {
            var properties = i < 12 ? MINIMAL_BASIC : MINIMAL_PERSISTENT_BASIC;
            client.channel().basicPublish("", source, properties, new byte[Message.MAX_BODY_BYTES]);
            client.awaitConfirms();
        }

        var move =
                broker.http().request("POST", path("queues", "/", source, "move"), Map.of("destination", destination));
        // It writes all of those bytes twice, which a busy machine takes its time over.
        var answer = Http.exchange(move.timeout(Client.PATIENCE.multipliedBy(4)), BodyHandlers.ofString());

        assertThat(answer.body()).contains("\"moved\":25");
        assertThat(broker.http()
                        .get(path("queues", "/", destination, "messages") + "?count=1000&truncate=1")
                        .get("items"))
                .hasSize(25);
    }
}
