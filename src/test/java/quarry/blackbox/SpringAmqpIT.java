package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Client.eventually;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.amqp.AmqpRejectAndDontRequeueException;
import org.springframework.amqp.core.BindingBuilder;
import org.springframework.amqp.core.DirectExchange;
import org.springframework.amqp.core.Message;
import org.springframework.amqp.core.MessageListener;
import org.springframework.amqp.core.Queue;
import org.springframework.amqp.core.QueueBuilder;
import org.springframework.amqp.core.TopicExchange;
import org.springframework.amqp.rabbit.connection.CachingConnectionFactory;
import org.springframework.amqp.rabbit.connection.CorrelationData;
import org.springframework.amqp.rabbit.core.RabbitAdmin;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.amqp.rabbit.listener.adapter.MessageListenerAdapter;
import org.springframework.amqp.rabbit.listener.adapter.ReplyingMessageListener;

/** Spring AMQP, set up as an application sets it up for RabbitMQ. */
@BlackBox
class SpringAmqpIT {
    private static final long PATIENCE_MILLIS = Client.PATIENCE.toMillis();

    private Client client;
    private CachingConnectionFactory connections;
    private RabbitAdmin admin;
    private RabbitTemplate template;
    private SimpleMessageListenerContainer container;

    @BeforeEach
    void connect(Client shared) {
        client = shared;
        connections = new CachingConnectionFactory(client.uri());
        connections.setPublisherConfirmType(CachingConnectionFactory.ConfirmType.CORRELATED);
        connections.setPublisherReturns(true);
        admin = new RabbitAdmin(connections);
        template = new RabbitTemplate(connections);
        template.setReceiveTimeout(PATIENCE_MILLIS);
        template.setReplyTimeout(PATIENCE_MILLIS);
        container = new SimpleMessageListenerContainer(connections);
        container.setReceiveTimeout(50);
    }

    @AfterEach
    void disconnect() {
        container.stop();
        template.stop();
        connections.destroy();
    }

    @Test
    void templateSendsAndReceivesThroughWhatTheAdminDeclared() {
        Queue queue = declare(durable().quorum());
        var exchange = new TopicExchange(client.name());
        admin.declareExchange(exchange);
        admin.declareBinding(BindingBuilder.bind(queue).to(exchange).with("order.#"));

        template.convertAndSend(exchange.getName(), "invoice.sent", "other");
        template.convertAndSend(exchange.getName(), "order.eu.paid", "Grüße");

        assertThat(template.receiveAndConvert(queue.getName())).isEqualTo("Grüße");
    }

    @Test
    void containerSharesOutWorkAndDeadLettersWhatItsListenerRefuses() {
        Queue dead = declare(durable());
        Queue work = declare(durable().deadLetterExchange("").deadLetterRoutingKey(dead.getName()));
        List<String> jobs = IntStream.range(0, 200).mapToObj(Integer::toString).toList();
        var done = new CopyOnWriteArrayList<String>();
        container.setConcurrentConsumers(3);
        listen(work, message -> {
            String job = new String(message.getBody(), UTF_8);
            if (job.equals("poison")) {
                throw new AmqpRejectAndDontRequeueException("refused on purpose");
            }
            done.add(job);
        });

        template.convertAndSend(work.getName(), "poison");
        jobs.forEach(job -> template.convertAndSend(work.getName(), job));

        assertThat(template.receive(dead.getName()).getMessageProperties().getXDeathHeader())
                .singleElement()
                .satisfies(death -> assertThat(List.of(death.get("reason"), death.get("queue"), death.get("count")))
                        .isEqualTo(List.of("rejected", work.getName(), 1L)));
        eventually().untilAsserted(() -> assertThat(done).containsExactlyInAnyOrderElementsOf(jobs));
        container.stop();
        assertThat(admin.getQueueInfo(work.getName()).getMessageCount()).isZero();
    }

    @Test
    void confirmsAndReturnsReachTheirCorrelations() throws Exception {
        Queue holdsOne = declare(durable().maxLength(1).overflow(QueueBuilder.Overflow.rejectPublish));
        template.setMandatory(true);

        CorrelationData taken = sendAndAwaitConfirm(holdsOne.getName());
        CorrelationData refused = sendAndAwaitConfirm(holdsOne.getName());
        CorrelationData unroutable = sendAndAwaitConfirm(client.name());

        assertThat(List.of(taken, refused, unroutable))
                .map(sent -> sent.getFuture().join().ack())
                .containsExactly(true, false, true);
        assertThat(taken.getReturned()).isNull();
        assertThat(unroutable.getReturned().getReplyText()).isEqualTo("NO_ROUTE");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void requestGetsItsReplyDirectlyOrThroughATemporaryQueue(boolean temporaryQueue) {
        Queue requests = declare(durable());
        ReplyingMessageListener<String, String> greeter = name -> "hello " + name;
        listen(requests, new MessageListenerAdapter(greeter));
        template.setUseTemporaryReplyQueues(temporaryQueue);

        assertThat(template.convertSendAndReceive(requests.getName(), "one")).isEqualTo("hello one");
        assertThat(template.convertSendAndReceive(requests.getName(), "two")).isEqualTo("hello two");
    }

    @Test
    @QuarryOnly("needs a plugin")
    void delayedExchangeHoldsAMessageAndReportsItsDelay() {
        Queue queue = declare(durable());
        var exchange = new DirectExchange(client.name());
        exchange.setDelayed(true);
        admin.declareExchange(exchange);
        admin.declareBinding(BindingBuilder.bind(queue).to(exchange).with("key"));
        var stopwatch = new Stopwatch();

        template.convertAndSend(exchange.getName(), "key", "later", message -> {
            message.getMessageProperties().setDelayLong(400L);
            return message;
        });

        Message received = template.receive(queue.getName());
        stopwatch.assertAtLeast(400);
        assertThat(received.getBody()).asString(UTF_8).isEqualTo("later");
        assertThat(received.getMessageProperties().getReceivedDelayLong()).isEqualTo(400);
    }

    private QueueBuilder durable() {
        return QueueBuilder.durable(client.name());
    }

    private Queue declare(QueueBuilder builder) {
        Queue queue = builder.build();
        admin.declareQueue(queue);
        return queue;
    }

    private void listen(Queue queue, MessageListener listener) {
        container.setQueues(queue);
        container.setMessageListener(listener);
        container.start();
    }

    private CorrelationData sendAndAwaitConfirm(String routingKey) throws Exception {
        var correlation = new CorrelationData();
        template.convertAndSend("", routingKey, "message", correlation);
        correlation.getFuture().get(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
        return correlation;
    }
}
