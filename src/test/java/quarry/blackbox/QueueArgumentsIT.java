package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static quarry.blackbox.Declarations.declareQueue;
import static quarry.blackbox.Declarations.delayedExchange;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Declarations with the arguments that RabbitMQ 4.2 does not have. */
@BlackBox
@QuarryOnly
class QueueArgumentsIT {
    static Stream<Arguments> invalid() {
        return Stream.of(
                arguments("x-delayed-retry-type", "sometimes"),
                arguments("x-delayed-retry-type", true),
                arguments("x-delayed-retry-min", 0),
                arguments("x-delayed-retry-min", "100"),
                arguments("x-delayed-retry-max", -1),
                arguments("x-delayed-retry-max", Long.MAX_VALUE),
                arguments("x-delayed-retry-multiplier", 0.5),
                arguments("x-delayed-retry-multiplier", Double.NaN),
                arguments("x-delayed-retry-multiplier", "2"),
                arguments("x-message-deduplication", "true"),
                arguments("x-cache-ttl", 0),
                arguments("x-delivery-rate", 0),
                arguments("x-delivery-rate", 0.5),
                arguments("x-consumer-timeout", -1));
    }

    @ParameterizedTest
    @MethodSource("invalid")
    void invalidArgumentIsRefusedByName(String name, Object value, Client client) throws Exception {
        String queue = client.name();

        String text = refusalOfQueue(client, queue, Map.of(name, value));

        assertThat(text).contains("invalid arg '%s' for queue '%s'".formatted(name, queue));
        assertThat(client.hasQueue(queue)).isFalse();
    }

    static Stream<Arguments> differing() {
        return Stream.of(
                arguments("x-delayed-retry-type", "all", "failed"),
                arguments("x-delayed-retry-min", 100, 200),
                arguments("x-delayed-retry-max", 100, 200),
                arguments("x-delayed-retry-multiplier", 1.5, 2.5),
                arguments("x-message-deduplication", true, false),
                arguments("x-cache-ttl", 100, 200),
                arguments("x-delivery-rate", 100, 200));
    }

    @ParameterizedTest
    @MethodSource("differing")
    void redeclarationMustRepeatTheArgument(String name, Object current, Object other, Client client) throws Exception {
        String queue = declareQueue(client, Map.of(name, current));
        String start = "inequivalent arg '%s' for queue '%s' in vhost '/': received ".formatted(name, queue);

        client.channel().queueDeclare(queue, true, false, false, Map.of(name, current));

        assertThat(refusalOfQueue(client, queue, Map.of(name, other)))
                .endsWith(start + "'%s' but current is '%s'".formatted(other, current));
        assertThat(refusalOfQueue(client, queue, Map.of()))
                .contains(start + "none but current is the value '" + current);
    }

    @Test
    void delayedExchangeNeedsATypeThatRoutes(Client client) {
        List<Map<String, Object>> invalid = List.of(
                Map.of(),
                Map.of("x-delayed-type", "pigeon"),
                Map.of("x-delayed-type", 1),
                Map.of("x-delayed-type", "x-delayed-message"));

        assertThat(invalid)
                .allSatisfy(arguments -> assertThat(refusalOfDelayedExchange(client, client.name(), arguments))
                        .contains("'x-delayed-type'"));
    }

    @Test
    void redeclarationMustRepeatTheDelayedType(Client client) throws Exception {
        String exchange = delayedExchange(client, "direct");

        assertThat(refusalOfDelayedExchange(client, exchange, Map.of("x-delayed-type", "topic")))
                .contains("inequivalent arg 'x-delayed-type'", "received 'topic' but current is 'direct'");
    }

    private static String refusalOfQueue(Client client, String queue, Map<String, Object> arguments) {
        return textOf406(catchThrowable(() -> client.newChannel().queueDeclare(queue, true, false, false, arguments)));
    }

    private static String refusalOfDelayedExchange(Client client, String exchange, Map<String, Object> arguments) {
        return textOf406(catchThrowable(
                () -> client.newChannel().exchangeDeclare(exchange, "x-delayed-message", true, false, arguments)));
    }

    private static String textOf406(Throwable failure) {
        Refusal refusal = Refusal.behind(failure);
        assertThat(refusal).extracting(Refusal::scope, Refusal::code).containsExactly(Refusal.Scope.CHANNEL, 406);
        return refusal.text();
    }
}
