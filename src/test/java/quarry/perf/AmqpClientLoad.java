package quarry.perf;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MessageProperties;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import quarry.perf.report.Result;
import quarry.perf.report.ResultJson;
import quarry.perf.report.Round;

/** The scenario {@code amqp-client} of bin/benchmark: confirmed messages through RabbitMQ's Java library. */
public final class AmqpClientLoad implements Callable<Integer> {
    private static final int BODY_BYTES = 1024;
    private static final int POOL_BYTES = 8 << 20;
    private static final int WINDOW = 1000;
    private static final int ACK_EVERY = 100;
    private static final int IN_FLIGHT = 20_000;

    @Option(names = "--uri", required = true)
    String uri;

    @Option(names = "--broker-pid", required = true)
    long brokerPid;

    @Option(names = "--queue-type")
    String queueType = "classic";

    @Option(names = "--warm-up")
    double warmUpSeconds = 4;

    @Option(names = "--duration")
    double roundSeconds = 2;

    @Option(names = "--rounds")
    int roundCount = 3;

    @Option(names = "--timeout")
    int timeoutSeconds = 60;

    private final String queue = "perf-" + UUID.randomUUID();
    private final byte[] pool = new byte[POOL_BYTES + BODY_BYTES];
    private final Semaphore room = new Semaphore(IN_FLIGHT);
    private long published;
    private long delivered;
    private volatile boolean damaged;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new AmqpClientLoad()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        new Random(1).nextBytes(pool);
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(uri);
        factory.setAutomaticRecoveryEnabled(false);
        try (Connection publishing = factory.newConnection();
                Connection consuming = factory.newConnection()) {
            Channel producer = publishing.createChannel();
            producer.confirmSelect();
            producer.queueDeclare(queue, true, false, false, Map.of("x-queue-type", queueType));
            Channel consumer = consuming.createChannel();
            consumer.basicQos(WINDOW);
            consumer.basicConsume(queue, false, (tag, delivery) -> receive(consumer, delivery), tag -> {});
            List<Round> rounds = new ArrayList<>();
            try {
                round(producer, warmUpSeconds);
                while (rounds.size() < roundCount) {
                    rounds.add(round(producer, roundSeconds));
                }
            } finally {
                producer.queueDelete(queue);
            }
            String broker = publishing.getServerProperties().get("product").toString();
            System.out.println(ResultJson.write(new Result(
                    "amqp-client", broker, queueType, "deliveries", Result.Goal.RATE, rounds, OptionalLong.empty())));
        }
        return 0;
    }

    private Round round(Channel producer, double seconds) throws Exception {
        long first = published;
        long cpuNanos = brokerCpuNanos();
        long startNanos = System.nanoTime();
        while (System.nanoTime() - startNanos < seconds * 1e9) {
            awaitRoom(WINDOW);
            for (int i = 0; i < WINDOW; i++) {
                producer.basicPublish("", queue, MessageProperties.MINIMAL_PERSISTENT_BASIC, body(published++));
            }
            producer.waitForConfirmsOrDie(timeoutSeconds * 1000L);
        }
        awaitRoom(IN_FLIGHT);
        room.release(IN_FLIGHT);
        return new Round(
                published - first, System.nanoTime() - startNanos, brokerCpuNanos() - cpuNanos, null, null, null);
    }

    private void awaitRoom(int messages) throws InterruptedException {
        if (!room.tryAcquire(messages, timeoutSeconds, TimeUnit.SECONDS) || damaged) {
            throw new IllegalStateException("a delivery is missing, damaged, repeated or out of order");
        }
    }

    private void receive(Channel consumer, Delivery delivery) throws IOException {
        if (!Arrays.equals(delivery.getBody(), body(delivered++))) {
            damaged = true;
        }
        if (delivered % ACK_EVERY == 0) {
            consumer.basicAck(delivery.getEnvelope().getDeliveryTag(), true);
            room.release(ACK_EVERY);
        }
    }

    private byte[] body(long sequence) {
        int start = (int) (sequence * BODY_BYTES % POOL_BYTES);
        byte[] body = Arrays.copyOfRange(pool, start, start + BODY_BYTES);
        ByteBuffer.wrap(body).putLong(sequence);
        return body;
    }

    private long brokerCpuNanos() {
        return ProcessHandle.of(brokerPid)
                .flatMap(process -> process.info().totalCpuDuration())
                .orElseThrow()
                .toNanos();
    }
}
