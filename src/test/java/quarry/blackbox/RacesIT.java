package quarry.blackbox;

import static com.rabbitmq.client.MessageProperties.MINIMAL_PERSISTENT_BASIC;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static quarry.blackbox.Client.eventually;
import static quarry.blackbox.Frames.bytes;
import static quarry.blackbox.Refusal.unlessNotFound;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowingConsumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Connections on different event loops that change the same queues and exchanges at once. */
@BlackBox
class RacesIT {
    private static final int CONNECTIONS = 8;
    private static final int ROUNDS = 50;

    @AutoClose("shutdownNow")
    private final ExecutorService threads = Executors.newCachedThreadPool();

    @Test
    @QuarryOnly("RabbitMQ sometimes ends a connection with 541")
    void churnMeetsNothingWorseThanNotFoundAndLeavesNoBindingBehind(Client client) throws Exception {
        List<String> queues = List.of(client.name(), client.name(), client.name());
        List<String> exchanges = List.of(client.name(), client.name());

        onManyConnections(client, connection -> {
            Channel channel = connection.createChannel();
            for (int step = 0; step < 4 * ROUNDS; step++) {
                Channel current = channel;
                if (!unlessNotFound(() -> changeSomething(current, anyOf(queues), anyOf(exchanges)))) {
                    channel = connection.createChannel();
                }
            }
            connection.close();
        });

        Channel channel = client.channel();
        for (String queue : queues) {
            channel.queueDelete(queue);
            channel.queueDeclare(queue, true, false, false, null);
        }
        for (String exchange : exchanges) {
            channel.exchangeDeclare(exchange, "topic", true);
            client.publish(exchange, "a.b", "unbound");
            channel.queueBind(queues.get(0), exchange, "a.*");
            client.publish(exchange, "a.b", "bound");
        }
        assertThat(client.drain(queues.get(0))).containsExactly("bound", "bound");
        assertThat(client.drain(queues.get(1))).isEmpty();
        assertThat(client.drain(queues.get(2))).isEmpty();
    }

    private static void changeSomething(Channel channel, String queue, String exchange) throws IOException {
        switch (ThreadLocalRandom.current().nextInt(12)) {
            case 0, 1 -> channel.queueDeclare(queue, true, false, false, null);
            case 2, 3 -> channel.exchangeDeclare(exchange, "topic", true);
            case 4, 5 -> channel.queueBind(queue, exchange, "a.*");
            case 6 -> channel.queueUnbind(queue, exchange, "a.*");
            case 7 -> channel.queueDelete(queue);
            case 8 -> channel.exchangeDelete(exchange);
            case 9 -> channel.queuePurge(queue);
            case 10 -> Inbox.consume(channel, queue);
            default -> {
                channel.basicPublish(exchange, "a.b", MINIMAL_PERSISTENT_BASIC, bytes(1));
                channel.basicGet(queue, false);
            }
        }
    }

    @Test
    void publishesAreConfirmedWhileTheirQueueComesAndGoes(Client client) throws Exception {
        String queue = client.name();
        Channel publisher = client.connect().createChannel();
        publisher.confirmSelect();

        for (int round = 0; round < ROUNDS; round++) {
            client.channel().queueDeclare(queue, true, false, false, null);
            atOnce(List.of(() -> client.channel().queueDelete(queue), () -> {
                for (int message = 0; message < 50; message++) {
                    publisher.basicPublish("", queue, MINIMAL_PERSISTENT_BASIC, bytes(1));
                }
                return null;
            }));

            // An ack and a nack are both fair; silence is not.
            assertThatNoException().isThrownBy(() -> publisher.waitForConfirms(Client.PATIENCE.toMillis()));
        }
    }

    @Test
    void simultaneousDeclarationsMakeOneQueue(Client client) throws Exception {
        List<String> queues = Stream.generate(client::name).limit(20).toList();

        onManyConnections(client, connection -> {
            Channel channel = connection.createChannel();
            channel.confirmSelect();
            for (String queue : queues) {
                channel.queueDeclare(queue, true, false, false, null);
                channel.basicPublish("", queue, MINIMAL_PERSISTENT_BASIC, bytes(1));
            }
            channel.waitForConfirmsOrDie(Client.PATIENCE.toMillis());
        });

        for (String queue : queues) {
            assertThat(client.depth(queue)).isEqualTo(CONNECTIONS);
        }
    }

    @Test
    void answeredBindAndUnbindHoldOnEveryOtherConnection(Client client) throws Exception {
        String exchange = client.exchange("topic");

        onManyConnections(client, connection -> {
            Channel binder = connection.createChannel();
            String queue = binder.queueDeclare().getQueue();
            try (var publisher = new Client(client.uri())) {
                for (int round = 0; round < ROUNDS / 2; round++) {
                    binder.queueBind(queue, exchange, queue);
                    publisher.publish(exchange, queue, "bound");
                    binder.queueUnbind(queue, exchange, queue);
                    publisher.publish(exchange, queue, "unbound");

                    assertThat(binder.basicGet(queue, true).getBody())
                            .asString(UTF_8)
                            .isEqualTo("bound");
                    assertThat(binder.basicGet(queue, true)).isNull();
                }
            }
        });
    }

    @Test
    void consumerThatRacesTheLastCancelIsRefusedOrKeepsTheAutoDeleteQueue(Client client) throws Exception {
        Channel leaving = client.connect().createChannel();
        Connection arriving = client.connect();

        for (int round = 0; round < ROUNDS; round++) {
            String queue =
                    leaving.queueDeclare(client.name(), true, false, true, null).getQueue();
            String tag = leaving.basicConsume(queue, new DefaultConsumer(leaving));
            Channel channel = arriving.createChannel();
            var inbox = new AtomicReference<Inbox>();

            atOnce(List.of(() -> unlessNotFound(() -> inbox.set(Inbox.consume(channel, queue))), () -> {
                leaving.basicCancel(tag);
                return null;
            }));

            if (inbox.get() != null) {
                client.publish("", queue, "still here");
                assertThat(inbox.get().take(1)).containsExactly("still here");
                channel.close();
            }
            eventually().until(() -> !client.hasQueue(queue));
        }
    }

    @Test
    @QuarryOnly("RabbitMQ sometimes accepts the bind and still deletes the exchange")
    void bindThatRacesTheLastUnbindIsRefusedOrKeepsTheAutoDeleteExchange(Client client) throws Exception {
        String queue = client.queue();
        Channel leaving = client.connect().createChannel();
        Connection arriving = client.connect();

        for (int round = 0; round < ROUNDS; round++) {
            String exchange = client.name();
            leaving.exchangeDeclare(exchange, "direct", true, true, null);
            leaving.queueBind(queue, exchange, "old");
            Channel channel = arriving.createChannel();

            atOnce(List.of(
                    () -> leaving.queueUnbind(queue, exchange, "old"),
                    () -> unlessNotFound(() -> channel.queueBind(queue, exchange, "new"))));

            if (channel.isOpen()) {
                client.publish(exchange, "new", "still here");
                assertThat(client.drain(queue)).containsExactly("still here");
                channel.queueUnbind(queue, exchange, "new");
            }
            eventually().until(() -> !client.hasExchange(exchange));
        }
    }

    @Test
    void exclusiveNameIsFreeOnceItsOwnerHasClosed(Client client) throws Exception {
        String queue = client.name();

        for (int round = 0; round < ROUNDS; round++) {
            try (Connection owner = client.connect()) {
                Channel channel = owner.createChannel();
                assertThat(channel.queueDeclare(queue, false, true, false, null).getMessageCount())
                        .isZero();
                channel.basicPublish("", queue, null, bytes(1));
            }
        }
    }

    private void onManyConnections(Client client, ThrowingConsumer<Connection> work) throws Exception {
        var tasks = new ArrayList<Callable<Object>>();
        while (tasks.size() < CONNECTIONS) {
            Connection connection = client.connect();
            tasks.add(Executors.callable(() -> work.accept(connection)));
        }
        atOnce(tasks);
    }

    private void atOnce(List<Callable<Object>> tasks) throws Exception {
        var start = new CyclicBarrier(tasks.size());
        var results = new ArrayList<Future<Object>>();
        for (Callable<Object> task : tasks) {
            results.add(threads.submit(() -> {
                start.await();
                return task.call();
            }));
        }
        for (Future<Object> result : results) {
            result.get();
        }
    }

    private static String anyOf(List<String> names) {
        return names.get(ThreadLocalRandom.current().nextInt(names.size()));
    }
}
