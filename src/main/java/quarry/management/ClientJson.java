package quarry.management;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import quarry.broker.report.ChannelReport;
import quarry.broker.report.ClientInfo;
import quarry.broker.report.ConnectionReport;
import quarry.broker.report.ConsumerReport;
import quarry.definitions.FieldJson;
import quarry.message.FieldValue;
import quarry.queue.QueueSettings;
import quarry.queue.Subscriber;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.Schema;

/** Connections, channels and consumers as the API shows them. */
final class ClientJson {
    private ClientJson() {}

    static ObjectNode identity(ConnectionReport.Identity connection) {
        return Json.object()
                .put("name", connection.name())
                .put("vhost", connection.vhost())
                .put("user", connection.user())
                .put("node", connection.node());
    }

    static ObjectNode connection(ConnectionReport connection) {
        ClientInfo client = connection.client();
        ClientInfo.Tls tls = client.tls();
        FieldValue providedName = client.properties().get("connection_name");
        ObjectNode json = withPeer(identity(connection.identity()), client.peer())
                .put("host", client.local().host())
                .put("port", client.local().port())
                .put("type", "network")
                .put("protocol", client.protocol())
                .put("auth_mechanism", client.mechanism())
                .put("state", connection.state().name().toLowerCase(Locale.ROOT))
                .put("connected_at", connection.connectedAtMillis())
                .put("channels", connection.channels())
                .put("channel_max", client.tuning().maxChannels())
                .put("frame_max", client.tuning().maxFrameBytes())
                .put("timeout", client.tuning().heartbeatSeconds())
                .put("recv_oct", connection.traffic().bytesReceived())
                .put("send_oct", connection.traffic().bytesSent())
                .put("ssl", tls != null)
                .put("ssl_protocol", tls == null ? null : tls.protocol())
                .put("ssl_cipher", tls == null ? null : tls.cipher())
                .put("peer_cert_subject", tls == null ? null : tls.peerSubject())
                .put("peer_cert_issuer", tls == null ? null : tls.peerIssuer())
                .set("client_properties", FieldJson.toJson(client.properties()));
        return providedName == null
                ? json
                : json.put("user_provided_name", FieldJson.toJson(providedName).asText());
    }

    static String nameOf(ChannelReport channel) {
        return channelName(channel.connection(), channel.number());
    }

    private static String channelName(ConnectionReport.Identity connection, int number) {
        return connection.name() + " (" + number + ")";
    }

    static ObjectNode channel(ChannelReport channel, Statistics statistics) {
        ConnectionReport.Identity connection = channel.connection();
        ChannelReport.Outstanding outstanding = channel.outstanding();
        ObjectNode json = identity(connection)
                .put("name", nameOf(channel))
                .put("number", channel.number())
                .put("state", "running")
                .put("confirm", channel.mode() == ChannelReport.Mode.CONFIRMING)
                .put("transactional", channel.mode() == ChannelReport.Mode.TRANSACTIONAL)
                .put("consumer_count", channel.consumers())
                .put("prefetch_count", channel.prefetch())
                .put("global_prefetch_count", channel.sharedPrefetch())
                .put("messages_unacknowledged", outstanding.unacknowledged())
                .put("messages_unconfirmed", outstanding.unconfirmed())
                .put("messages_uncommitted", outstanding.uncommitted())
                .put("acks_uncommitted", outstanding.uncommittedAcknowledgements())
                .set("connection_details", withPeer(Json.object().put("name", connection.name()), connection.peer()));
        return statistics.addMessageStats(json, Statistics.OF_CHANNEL, channel.history());
    }

    static ObjectNode consumer(ConsumerReport consumer, Schema<?> schema) {
        ConnectionReport.Identity connection = consumer.connection();
        Directory<?> vhost = schema.findVhost(connection.vhost());
        DeclaredQueue<?> queue = vhost == null ? null : vhost.findQueue(consumer.queue());
        boolean takesTurns = queue != null && queue.settings().singleActiveConsumer();
        ObjectNode json = Json.object()
                .put("consumer_tag", consumer.tag())
                .put("ack_required", consumer.options().acknowledgement() == Subscriber.Acknowledgement.MANUAL)
                .put("exclusive", consumer.options().access() == Subscriber.Access.EXCLUSIVE)
                .put("prefetch_count", consumer.options().prefetch())
                .put("active", consumer.active())
                .put("activity_status", !consumer.active() ? "waiting" : takesTurns ? "single_active" : "up")
                .put("messages_unacknowledged", consumer.progress().unacknowledged())
                .set("arguments", FieldJson.toJson(consumer.arguments()));
        if (queue != null && queue.settings().consumerTimeoutMillis() != QueueSettings.UNLIMITED) {
            json.put("consumer_timeout", queue.settings().consumerTimeoutMillis());
        }
        json.putObject("queue").put("name", consumer.queue()).put("vhost", connection.vhost());
        withPeer(json.putObject("channel_details"), connection.peer())
                .put("name", channelName(connection, consumer.channel()))
                .put("number", consumer.channel())
                .put("connection_name", connection.name())
                .put("node", connection.node())
                .put("user", connection.user());
        return json;
    }

    private static ObjectNode withPeer(ObjectNode json, ClientInfo.Address peer) {
        return json.put("peer_host", peer.host()).put("peer_port", peer.port());
    }
}
