package quarry.mqtt;

import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttReasonCodeAndPropertiesVariableHeader;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;
import io.netty.handler.codec.mqtt.MqttVersion;
import io.vertx.core.Future;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import quarry.broker.Session;
import quarry.broker.loop.Loop;
import quarry.broker.report.ClientInfo;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ReadBuffer;
import quarry.message.ShortString;
import quarry.net.ClientSocket;
import quarry.protocol.Conversation;
import quarry.protocol.Heartbeats;
import quarry.queue.Outcome;
import quarry.topology.User;

/** One client's MQTT connection: passes each packet on, and tells the client why it is closed. */
final class Connection extends Conversation {
    // The first bytes of a client's packets, but for PUBLISH, whose flags vary.
    private static final int CONNECT = 0x10;
    private static final int PUBACK = 0x40;
    private static final int PUBREL = 0x62;
    private static final int SUBSCRIBE = 0x82;
    private static final int UNSUBSCRIBE = 0xA2;
    private static final int PINGREQ = 0xC0;
    private static final int DISCONNECT = 0xE0;

    /** A client may be silent for one and a half times its keep-alive. */
    private static final long SILENCE_MILLIS_PER_SECOND = 1500;

    /** The longest reason string, and the rest of its packet. */
    private static final int MAX_REFUSAL_BYTES = ShortString.MAX_BYTES + 16;

    private final Mqtt mqtt;
    private final PacketReader input = new PacketReader();
    private MqttVersion version = MqttVersion.MQTT_3_1_1;
    private String clientId = "";
    private @Nullable Client client;
    private boolean awaiting;
    private boolean started;
    private boolean welcomed;
    private boolean explains;

    Connection(Mqtt mqtt, Loop loop, ClientSocket socket) {
        super(mqtt.broker(), loop, socket);
        this.mqtt = mqtt;
    }

    boolean isVersion5() {
        return version == MqttVersion.MQTT_5;
    }

    boolean isOpen() {
        return state() == State.OPEN;
    }

    String clientId() {
        return clientId;
    }

    @Nullable
    String idIfNoLocal() {
        return client != null && client.hasNoLocal() ? clientId : null;
    }

    // Reading

    @Override
    protected ReadBuffer input() {
        return input;
    }

    @Override
    protected void discardInput() {
        input.discard();
    }

    @Override
    protected boolean hasStarted() {
        return started;
    }

    @Override
    protected boolean handleNext() {
        if (awaiting) {
            // Credit has come back, but the answer has not.
            suspend();
            return false;
        }
        try {
            return client == null ? greet() : serve(client);
        } catch (Violation violation) {
            abort(violation);
            return false;
        }
    }

    private boolean serve(Client open) {
        if (waitsForReader()) {
            return false;
        }
        boolean complete = input.next();
        boolean isPublish = complete && input.isPublish();
        if (isPublish
                && open.session.mayPublish()
                && open.session.hasRoomFor(input.content().remaining())) {
            open.publishes().publish(input.firstByte(), input.content());
            return true;
        }
        if (complete && !isPublish && !open.isHolding()) {
            handle(open, input.content());
            return true;
        }
        if (complete) {
            input.unread();
        }
        if (open.isHolding()) {
            await(open.publishes().retainHeld(), stored -> open.publishes().routeHeld());
            return true;
        }
        if (isPublish) {
            suspend();
        }
        return false;
    }

    private void handle(Client open, ByteReader content) {
        switch (input.firstByte()) {
            case PUBACK -> {
                int packetId = content.readShort();
                boolean failed = content.remaining() > 0 && content.readOctet() >= Reason.UNSPECIFIED_ERROR.code;
                open.receiving().deliveries().acknowledged(packetId, failed ? Outcome.REJECTED : Outcome.ACCEPTED);
            }
            case PUBREL -> acknowledge(MqttMessageType.PUBCOMP, content.readShort(), Reason.SUCCESS);
            case PINGREQ -> {
                content.expectEnd();
                answer().writeOctet(MqttMessageType.PINGRESP.value() << 4).writeOctet(0);
            }
            case SUBSCRIBE -> await(open.receiving().subscribe((MqttSubscribeMessage) decode()), done -> {});
            case UNSUBSCRIBE -> await(open.receiving().unsubscribe((MqttUnsubscribeMessage) decode()), done -> {});
            case DISCONNECT -> {
                open.sayGoodbye(
                        (MqttReasonCodeAndPropertiesVariableHeader) decode().variableHeader(),
                        mqtt.maxSessionExpirySeconds());
                close();
            }
            default -> throw unexpected();
        }
    }

    private MqttMessage decode() {
        Objects.requireNonNull(client).session.flush();
        return ControlPackets.decode(input.whole(), version);
    }

    private Violation unexpected() {
        return Reason.PROTOCOL_ERROR.because(
                "a packet that starts with 0x%02X is not expected".formatted(input.firstByte()));
    }

    /** Handles no further packet until the broker has answered. */
    private <T extends @Nullable Object> void await(Future<T> answer, Consumer<T> next) {
        awaiting = true;
        suspend();
        answer.onComplete(outcome -> {
            if (state() == State.CLOSED) {
                resume();
                return;
            }
            try {
                if (outcome.succeeded()) {
                    next.accept(outcome.result());
                } else {
                    abort(outcome.cause());
                }
            } catch (RuntimeException e) {
                abort(e);
            }
            awaiting = false;
            resume();
        });
    }

    // Opening

    private boolean greet() {
        if (!input.next()) {
            return false;
        }
        started = true;
        if (input.firstByte() != CONNECT) {
            throw unexpected();
        }
        MqttConnectMessage connect = (MqttConnectMessage) ControlPackets.decode(input.whole(), version);
        version = MqttVersion.fromProtocolNameAndLevel(
                connect.variableHeader().name(), (byte) connect.variableHeader().version());
        Greeting greeting = new Greeting(mqtt, transport.socket(), connect);
        clientId = greeting.clientId;
        explains = greeting.maxPacketBytes() >= MAX_REFUSAL_BYTES;
        Future<Boolean> claimed = greeting.logIn()
                .recover(refusal ->
                        Future.failedFuture(Reason.BAD_USER_NAME_OR_PASSWORD.because("the login is refused")))
                .compose(user -> state() == State.OPENING ? open(greeting, user) : Future.succeededFuture(false));
        await(claimed, resumed -> {
            welcomed = true;
            send(greeting.welcome(resumed));
            Objects.requireNonNull(client).resume();
        });
        return true;
    }

    private Future<Boolean> open(Greeting greeting, User user) {
        String number = switch (version) {
            case MQTT_3_1 -> "3-1-0";
            case MQTT_3_1_1 -> "3-1-1";
            case MQTT_5 -> "5-0";
        };
        ClientInfo info = clientInfo(
                (transport.socket().isWebSocket() ? "Web MQTT " : "MQTT ") + number,
                greeting.mechanism(),
                FieldTable.EMPTY.with("client_id", FieldValue.of(clientId)),
                new ClientInfo.Tuning(1, PacketReader.MAX_PUBLISH_BYTES, greeting.keepAliveSeconds()));
        Session session = mqtt.broker().openSession(user, greeting.vhost(), info, this);
        opened(session, new Heartbeats.Terms(0, SILENCE_MILLIS_PER_SECOND * greeting.keepAliveSeconds()));
        input.allowLargePublishes();
        client = new Client(
                this, loop, session, new PublishWriter(transport, isVersion5(), greeting.maxPacketBytes()), greeting);
        return client.claim(greeting);
    }

    // Writing

    void send(MqttMessage packet) {
        if (state() != State.CLOSED) {
            byte[] bytes = ControlPackets.encode(packet, version);
            answering(bytes.length);
            transport.output().writeBytes(bytes);
        }
    }

    void acknowledge(MqttMessageType type, int packetId, Reason reason) {
        boolean hasReason = reason != Reason.SUCCESS;
        ByteWriter out = answer().writeOctet(type.value() << 4)
                .writeOctet(hasReason ? 3 : 2)
                .writeShort(packetId);
        if (hasReason) {
            out.writeOctet(reason.code);
        }
    }

    private ByteWriter answer() {
        answering(0);
        return transport.output();
    }

    @Override
    public boolean isWritable() {
        return super.isWritable() && (client == null || !client.isBehind());
    }

    @Override
    protected void writable() {
        super.writable();
        if (client != null) {
            client.writable();
        }
    }

    // Closing

    /** Like {@link #fail}, for what may be a {@link Violation}. */
    void abort(Throwable error) {
        if (error instanceof Violation violation) {
            if (state() != State.CLOSED) {
                logClosed(violation.getMessage());
                closeWith(violation.reason, String.valueOf(violation.getMessage()));
            }
        } else {
            fail(error);
        }
    }

    /** For the middle of a call from the broker. */
    void failSoon(Violation violation) {
        loop.later(() -> abort(violation));
    }

    @Override
    protected void heartbeatsMissed() {
        abort(Reason.KEEP_ALIVE_TIMEOUT.because("the client was silent for longer than its keep-alive"));
    }

    @Override
    protected void shutDown() {
        closeWith(Reason.SERVER_SHUTTING_DOWN, "the broker is shutting down");
    }

    @Override
    protected void closeWith(BrokerException error) {
        closeWith(Reason.of(error), error.reason());
    }

    private void closeWith(Reason reason, String cause) {
        MqttProperties properties = new MqttProperties();
        if (explains) {
            properties.add(new MqttProperties.StringProperty(
                    MqttProperties.MqttPropertyType.REASON_STRING.value(),
                    ShortString.abbreviating(cause.replace('\0', ' ')).toString()));
        }
        int refusal = isVersion5()
                ? reason.beforeConnack().code
                : reason.beforeConnack().connackCodeOfVersion3();
        if (welcomed && isVersion5()) {
            send(MqttMessageBuilders.disconnect()
                    .reasonCode((byte) reason.code)
                    .properties(properties)
                    .build());
        } else if (!welcomed && started && refusal >= 0) {
            send(MqttMessageBuilders.connAck()
                    .returnCode(MqttConnectReturnCode.valueOf((byte) refusal))
                    .properties(properties)
                    .build());
        }
        close();
    }

    @Override
    public String toString() {
        return "MQTT connection from "
                + ClientInfo.Address.of(transport.socket().remote())
                + (clientId.isEmpty() ? "" : " (client '" + clientId + "')");
    }
}
