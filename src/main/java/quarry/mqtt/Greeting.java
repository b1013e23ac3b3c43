package quarry.mqtt;

import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.AUTHENTICATION_METHOD;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.MAXIMUM_PACKET_SIZE;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.RECEIVE_MAXIMUM;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.SESSION_EXPIRY_INTERVAL;
import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.WILL_DELAY_INTERVAL;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttConnectPayload;
import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttConnectVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.IntegerProperty;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttProperties.StringProperty;
import io.netty.handler.codec.mqtt.MqttVersion;
import io.vertx.core.Future;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.broker.ClientIdentity;
import quarry.broker.Session;
import quarry.message.BrokerException;
import quarry.message.ByteReader;
import quarry.message.FieldType;
import quarry.message.FieldValue;
import quarry.message.LogText;
import quarry.message.Message;
import quarry.net.ClientCertificate;
import quarry.net.ClientSocket;
import quarry.net.TlsSession;
import quarry.topology.Schema;
import quarry.topology.User;
import quarry.topology.Will;

/** A client's CONNECT: who it is, and what it asks for. It is not kept once it is answered. */
final class Greeting {
    private static final Logger LOG = Logger.getLogger(Greeting.class);

    /** RabbitMQ's global parameter, a table of vhosts by port. */
    private static final String VHOSTS_BY_PORT = "mqtt_port_to_vhost_mapping";

    final String clientId;

    private final Mqtt mqtt;
    private final ClientSocket socket;
    private final MqttConnectVariableHeader header;
    private final MqttConnectPayload payload;
    private final boolean isVersion5;

    /** Throws a {@link Violation} for what cannot be granted to anybody. */
    Greeting(Mqtt mqtt, ClientSocket socket, MqttConnectMessage connect) {
        this.mqtt = mqtt;
        this.socket = socket;
        this.header = connect.variableHeader();
        this.payload = connect.payload();
        this.isVersion5 = header.version() == MqttVersion.MQTT_5.protocolLevel();
        String given = payload.clientIdentifier();
        this.clientId = given.isEmpty() ? UUID.randomUUID().toString() : given;
        if (given.isEmpty() && !isVersion5 && !header.isCleanSession()) {
            throw Reason.CLIENT_IDENTIFIER_NOT_VALID.because("a persistent session needs a client id");
        }
        if (!ControlPackets.isWellFormed(given) || given.getBytes(UTF_8).length > Subscriptions.MAX_CLIENT_ID_BYTES) {
            throw Reason.CLIENT_IDENTIFIER_NOT_VALID.because(
                    "a client id must be at most " + Subscriptions.MAX_CLIENT_ID_BYTES + " bytes of UTF-8");
        }
        if (ControlPackets.value(header.properties(), AUTHENTICATION_METHOD) != null) {
            throw Reason.BAD_AUTHENTICATION_METHOD.because("there is no enhanced authentication");
        }
        if (window() == 0 || maxPacketBytes() == 0) {
            throw Reason.PROTOCOL_ERROR.because("the receive maximum or the maximum packet size is 0");
        }
        if (header.isWillFlag() ? header.willQos() == 3 : header.willQos() != 0 || header.isWillRetain()) {
            throw Reason.MALFORMED_PACKET.because("the will's flags make no sense");
        }
        if (isVersion5 && header.willQos() == 2) {
            throw Reason.QOS_NOT_SUPPORTED.because("the highest QoS is 1");
        }
    }

    /** By password, or without a user name, by certificate or else as the anonymous user. */
    Future<User> logIn() {
        String name = payload.userName();
        if (name != null) {
            byte[] password = Objects.requireNonNullElse(payload.passwordInBytes(), new byte[0]);
            return mqtt.broker()
                    .authenticate(name.substring(name.lastIndexOf(':') + 1), password, socket.loginAddress());
        }
        String user = certificate()
                .map(ClientCertificate::login)
                .orElse(mqtt.anonymousUser())
                .orElseThrow(() -> Reason.BAD_USER_NAME_OR_PASSWORD.because("it names no user"));
        return mqtt.broker().identify(user, socket.loginAddress());
    }

    private Optional<ClientCertificate> certificate() {
        return socket.tls().flatMap(TlsSession::certificate);
    }

    String mechanism() {
        if (payload.userName() != null) {
            return "PLAIN";
        }
        return certificate().isPresent() ? "EXTERNAL" : "ANONYMOUS";
    }

    /** The one before a colon in the user name, or else that of the port. */
    String vhost() {
        String name = payload.userName();
        if (name != null && name.contains(":")) {
            return name.substring(0, name.lastIndexOf(':'));
        }
        FieldValue mapping = mqtt.broker().schema().parameters().all().get(VHOSTS_BY_PORT);
        FieldValue mapped = mapping == null || mapping.type() != FieldType.TABLE
                ? null
                : mapping.asTable().get(Integer.toString(socket.local().getPort()));
        return mapped == null ? Schema.DEFAULT_VHOST : mapped.toString();
    }

    int keepAliveSeconds() {
        return header.keepAliveTimeSeconds();
    }

    int window() {
        return (int) Math.min(
                Deliveries.MAX_WINDOW,
                ControlPackets.number(header.properties(), RECEIVE_MAXIMUM, Deliveries.MAX_WINDOW));
    }

    long maxPacketBytes() {
        return ControlPackets.number(header.properties(), MAXIMUM_PACKET_SIZE, Long.MAX_VALUE);
    }

    ClientIdentity.Start start() {
        return header.isCleanSession() ? ClientIdentity.Start.AFRESH : ClientIdentity.Start.RESUME;
    }

    int expirySeconds() {
        long unsaid = isVersion5 || header.isCleanSession() ? 0 : Long.MAX_VALUE;
        return (int) Math.min(
                ControlPackets.number(header.properties(), SESSION_EXPIRY_INTERVAL, unsaid),
                mqtt.maxSessionExpirySeconds());
    }

    /** As on RabbitMQ, a will that its user may not publish does not keep the client out. */
    @Nullable
    Will will(Session session) {
        if (!header.isWillFlag()) {
            return null;
        }
        // Netty gives no topic for one that is far too long.
        String topic = Objects.requireNonNullElse(payload.willTopic(), "");
        Publish publish = new Publish(
                topic.getBytes(UTF_8),
                header.willQos(),
                header.isWillRetain(),
                payload.willProperties(),
                new ByteReader(payload.willMessageInBytes()));
        Message message = Inbound.toMessage(publish, null, session.nowMillis());
        long delaySeconds = ControlPackets.number(payload.willProperties(), WILL_DELAY_INTERVAL, 0);
        try {
            Message admitted = session.admit(message);
            if (admitted == null) {
                return null;
            }
            boolean retained = header.isWillRetain() && admitted.exchange().equals(Inbound.EXCHANGE);
            return new Will(admitted, retained, 1000 * delaySeconds, session.author());
        } catch (BrokerException refusal) {
            LOG.warn(LogText.of("The will of MQTT client '" + clientId + "' is dropped: " + refusal.getMessage()));
            return null;
        }
    }

    MqttMessage welcome(boolean resumed) {
        MqttProperties properties = new MqttProperties();
        add(properties, SESSION_EXPIRY_INTERVAL, expirySeconds());
        add(properties, MqttPropertyType.TOPIC_ALIAS_MAXIMUM, PublishReader.MAX_TOPIC_ALIAS);
        add(properties, MqttPropertyType.MAXIMUM_QOS, 1);
        add(properties, MAXIMUM_PACKET_SIZE, PacketReader.MAX_PUBLISH_BYTES);
        if (payload.clientIdentifier().isEmpty()) {
            properties.add(new StringProperty(MqttPropertyType.ASSIGNED_CLIENT_IDENTIFIER.value(), clientId));
        }
        return MqttMessageBuilders.connAck()
                .returnCode(MqttConnectReturnCode.CONNECTION_ACCEPTED)
                .sessionPresent(resumed && header.version() != MqttVersion.MQTT_3_1.protocolLevel())
                .properties(properties)
                .build();
    }

    private static void add(MqttProperties properties, MqttPropertyType type, int value) {
        properties.add(new IntegerProperty(type.value(), value));
    }
}
