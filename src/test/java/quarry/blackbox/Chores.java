package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.Declarations.deadLetteringTo;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Declarations.delayedExchange;
import static quarry.blackbox.Device.message;
import static quarry.blackbox.Letter.letter;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.MessageProperties;
import java.net.URI;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;

/** What the clients of a long run do over and over. Each chore checks its result, and leaves nothing behind. */
record Chores(BrokerProcess node, Random random) {
    interface Chore {
        void run(Chores chores, Client client) throws Exception;
    }

    static final Map<String, Chore> ALL = Map.of(
            "work", Chores::work,
            "backlog", Chores::backlog,
            "moves", Chores::moves,
            "transactions", Chores::transactions,
            "crashes", Chores::crashes,
            "mqtt", Chores::mqtt,
            "stomp", Chores::stomp,
            "websocket", Chores::webSocket,
            "http", Chores::http);

    /** On a queue that lasts, unlike the others. */
    void work(Client client) throws Exception {
        Channel channel = client.channel();
        channel.queueDeclare("work", true, false, false, Map.of("x-max-priority", 3));
        Inbox inbox = Inbox.consume(client.newChannel(), "work");
        for (int i = 0; i < 300; i++) {
            var properties = new AMQP.BasicProperties.Builder()
                    .deliveryMode(2)
                    .priority(random.nextInt(4))
                    .build();
            channel.basicPublish("", "work", properties, new Parcel(0, i).body(Parcel.mixedSize(random)));
        }
        client.awaitConfirms();
        for (int i = 0; i < 300; i++) {
            Delivery delivery = inbox.take();
            assertThat(Parcel.read(delivery.getBody())).isPresent();
            inbox.ack(delivery);
        }
        inbox.getChannel().close();
    }

    void backlog(Client client) throws Exception {
        String queue = client.queue();
        int count = 1 + random.nextInt(20);
        for (int i = 0; i < count; i++) {
            var properties = random.nextBoolean() ? MessageProperties.PERSISTENT_BASIC : null;
            client.channel().basicPublish("", queue, properties, new Parcel(0, i).body(i == 0 ? 600_000 : 20_000));
        }
        client.awaitConfirms();
        assertThat(Parcel.read(client.channel().basicGet(queue, true).getBody()))
                .isPresent();
        assertThat(client.channel().queuePurge(queue).getMessageCount()).isEqualTo(count - 1);
    }

    void moves(Client client) throws Exception {
        String target = client.queue();
        String dying = declareQueue(
                client, deadLetteringTo(target, Map.of("x-message-deduplication", true, "x-cache-ttl", 1000)));
        String delayed = delayedExchange(client, "topic");
        String key = UUID.randomUUID().toString();
        client.channel().queueBind(dying, delayed, "*." + key + ".#");
        for (int i = 0; i < 40; i++) {
            letter(i / 2)
                    .id(key + i / 2)
                    .delay(1 + random.nextInt(50))
                    .expiration(random.nextInt(50))
                    .publish(client.channel(), delayed, "a." + key);
        }
        assertThat(Inbox.consume(client.newChannel(), target).take(20)).hasSize(20);
    }

    void transactions(Client client) throws Exception {
        String source = client.queue("moved");
        String target = declareQueue(client, Map.of("x-queue-type", "quorum"));
        Channel channel = client.newChannel();
        channel.txSelect();
        channel.basicAck(channel.basicGet(source, false).getEnvelope().getDeliveryTag(), false);
        letter("moved").publish(channel, "", target);
        channel.txCommit();
        letter("abandoned").publish(channel, "", target);
        assertThat(client.drain(target)).singleElement().asString().startsWith("moved");
    }

    /** Goes without a word, with an exclusive queue, a message that it has not read and one that it has half sent. */
    void crashes(Client client) throws Exception {
        try (Wire wire = client.wire()) {
            wire.send(
                    Frames.methods(new AMQP.Queue.Declare.Builder().exclusive().build()));
            String queue = wire.expect(AMQP.Queue.DeclareOk.class).getQueue();
            wire.send(
                    Frames.methods(new AMQP.Basic.Consume.Builder().queue(queue).build()));
            wire.expect(AMQP.Basic.ConsumeOk.class);
            client.channel().basicPublish("", queue, null, new byte[random.nextInt(1_000_000)]);
            client.awaitConfirms();
            wire.send(Frames.publishMethod(1, queue), Frames.header(1, 1 << 24), Frames.body(1, "x".repeat(100_000)));
        }
    }

    void mqtt(Client unused) throws Exception {
        String id = Device.name();
        int port = node.port("MQTT");
        try (Device listener = Device.connect(port, Device.name(), options -> options.sessionExpiryInterval(1))) {
            listener.subscribe(id + "/#", "$share/" + id + "/nothing");
            Device sender = Device.connect(
                    port,
                    id,
                    options -> options.willPublish(message(id + "/will", "gone").build()));
            sender.retain(id, "kept");
            sender.retain(id, "");
            sender.die();
            assertThat(listener.take(3)).containsExactly("kept", "", "gone");
        }
    }

    void stomp(Client client) throws Exception {
        String queue = "/amq/queue/" + client.queue();
        try (var stomp = StompSocket.connect(node.port("STOMP"))) {
            stomp.request("SUBSCRIBE", "id:1", "ack:client", "destination:" + queue);
            stomp.send(queue, "hello", "persistent:true");
            assertThat(stomp.message().body()).isEqualTo("hello");
        }
    }

    void webSocket(Client client) throws Exception {
        String queue = client.queue();
        WebSocket socket = Device.await(Http.CLIENT
                .newWebSocketBuilder()
                .buildAsync(
                        URI.create("ws://127.0.0.1:" + node.port("STOMP_WS") + "/ws"), new WebSocket.Listener() {}));
        try {
            Device.await(socket.sendText(
                    StompSocket.frame("CONNECT", "", "accept-version:1.2", "login:guest", "passcode:guest"), true));
            Device.await(socket.sendPing(ByteBuffer.allocate(10)));
            Device.await(socket.sendText(
                    StompSocket.frame("SEND", "x".repeat(50_000), "destination:/amq/queue/" + queue), true));
            client.awaitDepth(queue, 1);
        } finally {
            socket.abort();
        }
    }

    void http(Client client) throws Exception {
        Http http = node.http();
        try {
            String vhost = http.vhost();
            http.user("management", vhost).put(Http.path("queues", vhost, "q"), Map.of("durable", true));
            http.put(Http.path("policies", vhost, "p"), Http.json("{pattern: '^q', definition: {'max-length': 5}}"));
            assertThat(http.get("queues").findValuesAsText("vhost")).contains(vhost);
            for (String page : List.of("overview", "connections", "definitions")) {
                http.get(page);
            }
            assertThat(http.status("GET", "queues/no/such")).isEqualTo(404);
        } finally {
            http.deleteWhatItCreated();
        }
    }
}
