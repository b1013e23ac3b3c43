package quarry.mqtt;

import static io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType.SUBSCRIPTION_IDENTIFIER;

import io.netty.handler.codec.mqtt.MqttMessageIdVariableHeader;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttSubAckMessage;
import io.netty.handler.codec.mqtt.MqttSubAckPayload;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import io.netty.handler.codec.mqtt.MqttTopicSubscription;
import io.netty.handler.codec.mqtt.MqttUnsubAckMessage;
import io.netty.handler.codec.mqtt.MqttUnsubAckPayload;
import io.netty.handler.codec.mqtt.MqttUnsubscribeMessage;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jboss.logging.Logger;
import quarry.message.LogText;

/** Answers SUBSCRIBE and UNSUBSCRIBE. A filter that is refused gets its own code, and the others go on. */
record SubscribeRequests(Connection connection, Subscriptions subscriptions, Deliveries deliveries) {
    private static final Logger LOG = Logger.getLogger(SubscribeRequests.class);

    Future<Void> subscribe(MqttSubscribeMessage packet) {
        List<MqttTopicSubscription> wanted = packet.payload().topicSubscriptions();
        long id =
                ControlPackets.number(packet.idAndPropertiesVariableHeader().properties(), SUBSCRIPTION_IDENTIFIER, -1);
        if (id == 0
                || wanted.stream()
                        .anyMatch(one -> one.option().isNoLocal() && Subscriptions.isShared(one.topicFilter()))) {
            throw Reason.PROTOCOL_ERROR.because("a subscription has the id 0, or is shared and not local");
        }
        List<Subscription> withRetained = new ArrayList<>();
        List<String> filters =
                wanted.stream().map(MqttTopicSubscription::topicFilter).toList();
        return forEach(filters, i -> subscribe(wanted.get(i), (int) Math.max(0, id), withRetained))
                .map(codes -> {
                    connection.send(new MqttSubAckMessage(
                            ControlPackets.header(MqttMessageType.SUBACK),
                            MqttMessageIdVariableHeader.from(
                                    packet.variableHeader().messageId()),
                            new MqttSubAckPayload(codes)));
                    withRetained.forEach(deliveries::sendRetained);
                    return codes;
                })
                .mapEmpty();
    }

    private Future<Integer> subscribe(MqttTopicSubscription wanted, int id, List<Subscription> withRetained) {
        String filter = wanted.topicFilter();
        MqttSubscriptionOption options = wanted.option();
        int qos = Math.min(options.qos().value(), 1);
        Subscription subscription = new Subscription(
                Subscriptions.plainFilterOf(filter), qos, options.isNoLocal(), options.isRetainAsPublished(), id);
        if (Subscriptions.isShared(filter)) {
            return subscriptions.share(filter, subscription).map(qos);
        }
        return subscriptions.subscribe(subscription).map(isNew -> {
            boolean wantsRetained = switch (options.retainHandling()) {
                case SEND_AT_SUBSCRIBE -> true;
                case SEND_AT_SUBSCRIBE_IF_NOT_YET_EXISTS -> isNew;
                case DONT_SEND_AT_SUBSCRIBE -> false;
            };
            if (wantsRetained) {
                withRetained.add(subscription);
            }
            return qos;
        });
    }

    Future<Void> unsubscribe(MqttUnsubscribeMessage packet) {
        List<String> filters = packet.payload().topics();
        return forEach(
                        filters,
                        i -> subscriptions
                                .unsubscribe(filters.get(i))
                                .onSuccess(existed -> deliveries.stopRetained(filters.get(i)))
                                .map(existed -> (existed ? Reason.SUCCESS : Reason.NO_SUBSCRIPTION_EXISTED).code))
                .onSuccess(codes -> connection.send(new MqttUnsubAckMessage(
                        ControlPackets.header(MqttMessageType.UNSUBACK),
                        MqttMessageIdVariableHeader.from(packet.variableHeader().messageId()),
                        new MqttUnsubAckPayload(
                                connection.isVersion5()
                                        ? codes.stream()
                                                .map(Integer::shortValue)
                                                .toList()
                                        : List.of()))))
                .mapEmpty();
    }

    /** All at once, so that they share their syncs. Of filters that come to the same, only the last is carried out. */
    private Future<List<Integer>> forEach(List<String> filters, IntFunction<Future<Integer>> request) {
        if (filters.isEmpty()) {
            throw Reason.PROTOCOL_ERROR.because("a request has no filter");
        }
        Map<String, Integer> lastIndexes = new HashMap<>();
        for (int i = 0; i < filters.size(); i++) {
            lastIndexes.put(samenessOf(filters.get(i)), i);
        }
        Map<String, Future<Integer>> codes = new HashMap<>();
        List<String> refusals = new ArrayList<>();
        lastIndexes.forEach((sameness, index) -> codes.put(
                sameness, Future.succeededFuture(index).compose(request::apply).otherwise(refusal -> {
                    refusals.add(refusal.getMessage());
                    return codeOf(refusal);
                })));
        return Future.all(filters.stream()
                        .map(filter -> codes.get(samenessOf(filter)))
                        .toList())
                .onSuccess(all -> refusals.stream()
                        .limit(1)
                        .forEach(first -> LOG.warn(LogText.of(connection + " is refused a filter: " + first))))
                .map(all -> all.list());
    }

    private static String samenessOf(String filter) {
        return Subscriptions.isShared(filter) ? filter : Topics.patternOf(filter);
    }

    private int codeOf(Throwable refusal) {
        Reason reason = Reason.of(refusal);
        boolean isSpecific = reason == Reason.NOT_AUTHORIZED || reason == Reason.TOPIC_FILTER_INVALID;
        return (connection.isVersion5() && isSpecific ? reason : Reason.UNSPECIFIED_ERROR).code;
    }
}
