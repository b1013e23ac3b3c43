package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An exchange on a node that lacks its plugin. */
@BlackBox
@JvmOnly
class PluginMissingIT {
    private static final String TYPE = FaultyPlugins.Exchange.TYPE;
    private static final String FOLDER = "QUARRY_PLUGINS_DIR";

    @Test
    void nothingIsLostOrConfirmedUntilThePluginIsBack(@TempDir Path plugins, @TempDir Path empty) throws Exception {
        try (var broker = new BrokerProcess()) {
            broker.set(FOLDER, FaultyPlugins.install(plugins, FaultyPlugins.Exchange.class));
            Channel channel = broker.start().channel();
            channel.exchangeDeclare("plugged", TYPE, true, false, Map.of("alternate-exchange", "amq.fanout"));
            channel.exchangeDeclare("delayed", "x-delayed-message", true, false, Map.of("x-delayed-type", TYPE));
            channel.queueDeclare("target", true, false, false, null);
            channel.queueDeclare(
                    "dying", true, false, false, Map.of("x-dead-letter-exchange", "plugged", "x-message-ttl", 0));
            channel.queueBind("target", "plugged", "");
            channel.queueBind("target", "delayed", "");
            channel.exchangeBind("plugged", "amq.direct", "");

            broker.set(FOLDER, empty);
            Client without = broker.restart();
            assertThat(isConfirmed(without, "plugged")).isFalse();
            assertThat(isConfirmed(without, "amq.direct")).isFalse();
            var soon = new AMQP.BasicProperties.Builder().deliveryMode(2).headers(Map.of("x-delay", 1));
            without.channel().basicPublish("delayed", "", soon.build(), "due".getBytes(UTF_8));
            without.publish("", "dying", "dead");
            Client.eventually()
                    .untilAsserted(() -> assertThat(broker.http().get("doctor").toString())
                            .contains("exchange_plugin_unavailable", "are kept: 1"));
            assertThat(broker.log())
                    .anyMatch(line -> line.contains("exchange 'plugged' in vhost '/' refuses all messages"));

            broker.set(FOLDER, plugins);
            Client with = broker.killAndRestart();
            with.awaitDepth("target", 2);
            assertThat(with.drain("target"))
                    .map(text -> text.replaceAll("\\W.*", ""))
                    .containsOnly("due", "dead");
            assertThat(isConfirmed(with, "plugged")).isTrue();
        }
    }

    @Test
    void aClusterAgreesOnDefinitionsThatOneNodeCannotRouteBy(@TempDir Path plugins) throws Exception {
        try (var cluster = new ClusterProcesses(3)) {
            FaultyPlugins.install(plugins, FaultyPlugins.Exchange.class);
            cluster.node(0).set(FOLDER, plugins);
            cluster.node(1).set(FOLDER, plugins);
            cluster.start();
            String exchange = cluster.client(0).exchange(TYPE);
            String queue = cluster.client(0).queue();
            cluster.client(1).channel().queueBind(queue, exchange, "");

            Client without = cluster.client(2);
            assertThat(cluster.http(2).get(Http.path("exchanges", "/", exchange, "bindings", "source")))
                    .hasSize(1);
            assertThatThrownBy(() -> without.newChannel().queueBind(queue, exchange, "other"))
                    .rootCause()
                    .hasMessageContaining("this node has no plugin for the exchange type 'x-faulty'");
            assertThat(isConfirmed(without, exchange)).isFalse();
            assertThat(isConfirmed(cluster.client(1), exchange)).isTrue();
            assertThat(without.drain(queue)).hasSize(1);

            without.channel().exchangeDelete(exchange);
            assertThat(cluster.client(0).hasExchange(exchange)).isFalse();
        }
    }

    private static boolean isConfirmed(Client client, String exchange) throws Exception {
        client.channel().basicPublish(exchange, "", true, null, new byte[0]);
        return client.channel().waitForConfirms();
    }
}
