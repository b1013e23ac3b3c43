package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.blackbox.Client.eventually;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.http.client.ClientParameters;
import com.rabbitmq.http.client.GetAckMode;
import com.rabbitmq.http.client.GetEncoding;
import com.rabbitmq.http.client.HttpClientException;
import com.rabbitmq.http.client.domain.BindingInfo;
import com.rabbitmq.http.client.domain.ChannelInfo;
import com.rabbitmq.http.client.domain.ConnectionInfo;
import com.rabbitmq.http.client.domain.DeleteQueueParameters;
import com.rabbitmq.http.client.domain.DetailsParameters;
import com.rabbitmq.http.client.domain.ExchangeInfo;
import com.rabbitmq.http.client.domain.NodeInfo;
import com.rabbitmq.http.client.domain.OutboundMessage;
import com.rabbitmq.http.client.domain.OverviewResponse;
import com.rabbitmq.http.client.domain.Page;
import com.rabbitmq.http.client.domain.PolicyInfo;
import com.rabbitmq.http.client.domain.QueryParameters;
import com.rabbitmq.http.client.domain.QueueInfo;
import com.rabbitmq.http.client.domain.TopicPermissions;
import com.rabbitmq.http.client.domain.UserInfo;
import com.rabbitmq.http.client.domain.UserPermissions;
import com.rabbitmq.http.client.domain.VhostInfo;
import com.rabbitmq.http.client.domain.VhostLimits;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** RabbitMQ's own Java client for the HTTP API, which decodes every answer into typed objects. */
@BlackBox
@QuarryOnly("RabbitMQ's counts are seconds old")
class HttpJavaClientIT {
    private Http http;
    private String vhost;
    private com.rabbitmq.http.client.Client api;

    @BeforeEach
    void logIn(Http guest) throws Exception {
        http = guest;
        vhost = http.vhost();
        api = clientOf("guest", "guest");
    }

    private com.rabbitmq.http.client.Client clientOf(String user, String password) throws Exception {
        return new com.rabbitmq.http.client.Client(new ClientParameters()
                .url(http.server() + "/api/")
                .username(user)
                .password(password));
    }

    @Test
    void theBrokerAndItsNodes() {
        OverviewResponse overview = api.getOverview();
        assertThat(overview.getRabbitMQVersion()).isEqualTo("4.2.5");
        assertThat(overview.getListeners())
                .anyMatch(listener -> listener.getPort() == http.server().getPort());
        assertThat(api.getNodes()).extracting(NodeInfo::getName).containsExactly(overview.getNode());
        assertThat(api.getNode(overview.getNode()).getMemoryUsed()).isPositive();
        assertThat(api.whoAmI().getTags()).containsExactly("administrator");
        assertThat(api.alivenessTest(vhost)).isTrue();
        assertThat(api.getExtensions()).isEmpty();

        api.setClusterName("renamed");
        assertThat(api.getClusterName().getName()).isEqualTo("renamed");
        http.delete("global-parameters/cluster_name");
        api.setMqttPortToVhostMapping(Map.of(1883, vhost));
        assertThat(api.getMqttPortToVhostMapping().getValue()).containsEntry(1883, vhost);
        api.deleteMqttPortToVhostMapping();
    }

    @Test
    void vhostsAndTheirLimits() {
        api.createVhost(vhost, true, "staging", "a", "b");
        assertThat(api.getVhost(vhost))
                .extracting(VhostInfo::isTracing, VhostInfo::getDescription, VhostInfo::getTags)
                .containsExactly(true, "staging", List.of("a", "b"));
        api.limitMaxNumberOfConnections(vhost, 3);
        api.limitMaxNumberOfQueues(vhost, 4);
        api.clearMaxConnectionsLimit(vhost);
        assertThat(api.getVhostLimits(vhost))
                .extracting(VhostLimits::getMaxConnections, VhostLimits::getMaxQueues)
                .containsExactly(-1, 4);
        assertThat(api.getVhostLimits()).extracting(VhostLimits::getVhost).contains(vhost);

        api.deleteVhost(vhost);
        assertThat(api.getVhosts()).extracting(VhostInfo::getName).contains("/").doesNotContain(vhost);
        assertThat(api.getVhost(vhost)).isNull();
    }

    @Test
    void usersAndPermissions() throws Exception {
        String user = http.user("").name();
        String hash = http.get("auth/hash_password/hashed").get("ok").asText();
        api.createUserWithPasswordHash(user, hash.toCharArray(), List.of("management"));
        assertThat(clientOf(user, "hashed").whoAmI().getName()).isEqualTo(user);
        api.updateUser(user, "plain".toCharArray(), List.of("monitoring"));
        assertThat(clientOf(user, "plain").whoAmI().getTags())
                .isEqualTo(api.getUser(user).getTags())
                .containsExactly("monitoring");
        assertThat(http.get("users/without-permissions").findValuesAsText("name"))
                .contains(user)
                .doesNotContain("guest");

        api.updatePermissions(vhost, user, new UserPermissions("r", "w", "c"));
        assertThat(api.getPermissions(vhost, user).getWrite()).isEqualTo("w");
        assertThat(api.getPermissionsOf(user))
                .extracting(UserPermissions::getVhost)
                .containsExactly(vhost);
        assertThat(api.getPermissionsIn(vhost))
                .extracting(UserPermissions::getUser)
                .containsExactly("guest", user);
        api.clearPermissions(vhost, user);
        assertThat(api.getPermissions())
                .extracting(UserPermissions::getUser)
                .contains("guest")
                .doesNotContain(user);

        api.updateTopicPermissions(vhost, user, new TopicPermissions("amq.topic", "r", "w"));
        assertThat(List.of(
                        api.getTopicPermissions(vhost, user),
                        api.getTopicPermissionsIn(vhost),
                        api.getTopicPermissionsOf(user)))
                .allSatisfy(found ->
                        assertThat(found).extracting(TopicPermissions::getRead).containsExactly("r"));
        api.clearTopicPermissions(vhost, user);
        assertThat(api.getTopicPermissions())
                .noneMatch(permission -> permission.getUser().equals(user));

        http.post("users/bulk-delete", Map.of("users", List.of(user, "stranger")));
        assertThat(api.getUsers())
                .extracting(UserInfo::getName)
                .contains("guest")
                .doesNotContain(user);
    }

    @Test
    void policies() {
        api.declareQueue(vhost, "q", new QueueInfo(true, false, false));
        api.declarePolicy(
                vhost, "users", new PolicyInfo("^q$", 1, "queues", Map.of("max-length", 9, "expires", 600_000)));
        api.declareOperatorPolicy(vhost, "operators", new PolicyInfo("^q$", 1, "queues", Map.of("max-length", 5)));
        assertThat(api.getPolicies(vhost)).extracting(PolicyInfo::getName).containsExactly("users");
        assertThat(api.getOperatorPolicies(vhost))
                .extracting(PolicyInfo::getName)
                .containsExactly("operators");
        assertThat(api.getQueue(vhost, "q").getPolicy()).isEqualTo("users");
        assertThat(http.get("queues/" + vhost + "/q").get("effective_policy_definition"))
                .isEqualTo(Http.json("{'max-length': 5, expires: 600000}"));

        api.deletePolicy(vhost, "users");
        api.deleteOperatorPolicy(vhost, "operators");
        assertThat(Stream.concat(api.getPolicies().stream(), api.getOperatorPolicies().stream()))
                .noneMatch(policy -> policy.getVhost().equals(vhost));
    }

    @Test
    void exchangesAndBindings() {
        api.declareExchange(vhost, "x", new ExchangeInfo("topic", true, false));
        api.declareQueue(vhost, "q", new QueueInfo(true, false, false));
        api.bindExchange(vhost, "x", "amq.fanout", "all");
        api.bindQueue(vhost, "q", "x", "a.#");
        assertThat(api.publish(vhost, "amq.fanout", "a.b", new OutboundMessage().payload("hello")))
                .isTrue();

        assertThat(api.getExchange(vhost, "amq.fanout").getMessageStats().getPublishIn())
                .isOne();
        assertThat(api.getExchanges(vhost, new QueryParameters().name("^x$", true))
                        .getItemsAsList())
                .extracting(ExchangeInfo::getType)
                .containsExactly("topic");
        assertThat(api.getBindings(vhost))
                .extracting(BindingInfo::getRoutingKey)
                .containsExactly("q", "all", "a.#");
        assertThat(api.getQueueBindings(vhost, "q"))
                .extracting(BindingInfo::getSource)
                .containsExactly("", "x");
        assertThat(List.of(
                        api.getBindingsBySource(vhost, "amq.fanout"),
                        api.getExchangeBindingsByDestination(vhost, "x"),
                        api.getExchangeBindingsBetween(vhost, "amq.fanout", "x")))
                .allSatisfy(found ->
                        assertThat(found).extracting(BindingInfo::getRoutingKey).containsExactly("all"));

        assertThat(http.status("DELETE", "exchanges/" + vhost + "/x?if-unused=true"))
                .isEqualTo(400);
        api.unbindQueue(vhost, "q", "x", "a.#");
        api.unbindExchange(vhost, "x", "amq.fanout", "all");
        assertThat(api.getBindings())
                .filteredOn(binding -> binding.getVhost().equals(vhost))
                .hasSize(1);
        api.deleteExchange(vhost, "x");
        assertThat(api.getExchanges(vhost))
                .extracting(ExchangeInfo::getName)
                .contains("amq.topic")
                .doesNotContain("x");
    }

    @Test
    void queuesAndMessages() {
        for (String queue : List.of("c", "a", "b")) {
            api.declareQueue(vhost, queue, new QueueInfo(true, false, false, Map.of("x-max-length", 9)));
            api.publish(vhost, "amq.default", queue, new OutboundMessage().payload("for " + queue));
        }
        QueryParameters query = new QueryParameters().pagination().pageSize(2).query();
        Page<QueueInfo> first = api.getQueues(vhost, query);
        assertThat(first.getItemsAsList()).extracting(QueueInfo::getName).containsExactly("a", "b");
        assertThat(api.getQueues(vhost, query.pagination().nextPage(first).query())
                        .getItemsAsList())
                .extracting(QueueInfo::getName)
                .containsExactly("c");
        QueueInfo detailed =
                api.getQueue(vhost, "a", new DetailsParameters().lengths(60, 30).messageRates(60, 30));
        assertThat(detailed.getMessagesReady()).isOne();
        assertThat(detailed.getMessagesDetails().getSamples()).hasSize(3);

        assertThat(api.get(vhost, "a", 1, GetAckMode.NACK_REQUEUE_TRUE, GetEncoding.AUTO)
                        .get(0)
                        .getPayload())
                .isEqualTo("for a");
        assertThatThrownBy(() -> api.deleteQueue(vhost, "a", new DeleteQueueParameters(true, false)))
                .isInstanceOf(HttpClientException.class);
        api.purgeQueue(vhost, "a");
        api.deleteQueue(vhost, "a", new DeleteQueueParameters(true, true));
        assertThat(api.getQueues(vhost)).extracting(QueueInfo::getName).containsExactly("b", "c");
        assertThat(api.getDefinitions().getQueues())
                .filteredOn(queue -> queue.getVhost().equals(vhost))
                .hasSize(2);
    }

    @Test
    void connectionsChannelsAndConsumers(Client client) throws Exception {
        Http user = http.user("", vhost);
        Connection connection = user.connect(client, vhost);
        Channel channel = connection.createChannel(7);
        channel.queueDeclare("q", true, false, false, Map.of("x-single-active-consumer", true));
        channel.basicQos(5);
        String first = channel.basicConsume("q", new DefaultConsumer(channel));
        Inbox.consume(channel, "q");

        String name = api.getConnectionsOfUser(user.name()).get(0).getName();
        assertThat(api.getConnection(name))
                .extracting(ConnectionInfo::getVhost, ConnectionInfo::getChannels)
                .containsExactly(vhost, 1);
        assertThat(api.getConnections()).extracting(ConnectionInfo::getName).contains(name);
        assertThat(api.getChannels(name)).extracting(ChannelInfo::getNumber).containsExactly(7);
        assertThat(api.getChannels()).extracting(ChannelInfo::getName).contains(name + " (7)");
        assertThat(api.getChannel(name + " (7)"))
                .extracting(ChannelInfo::getConsumerCount, ChannelInfo::getPrefetchCount)
                .containsExactly(2, 5);
        assertThat(api.getConsumers(vhost))
                .hasSize(2)
                .allMatch(consumer -> consumer.getChannelDetails().getNumber() == 7);
        assertThat(api.getQueue(vhost, "q").getConsumerDetails()).hasSize(2);
        assertThat(http.get("queues/" + vhost + "/q")
                        .get("single_active_consumer_tag")
                        .asText())
                .isEqualTo(first);
        assertThat(http.status("DELETE", "queues/" + vhost + "/q?if-unused=true"))
                .isEqualTo(400);

        api.closeConnection(name, "enough");
        eventually().until(() -> !connection.isOpen());
        Connection second = user.connect(client, vhost);
        api.closeAllConnectionsOfUser(user.name());
        eventually().until(() -> !second.isOpen());
    }
}
