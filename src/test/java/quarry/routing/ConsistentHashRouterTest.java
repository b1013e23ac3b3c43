package quarry.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import quarry.message.FieldTable;
import quarry.message.Messages;
import quarry.message.ShortString;
import quarry.plugin.Router;

class ConsistentHashRouterTest {
    private static final int KEYS = 10_000;

    private final Router<String> router = new ConsistentHashRouter<>(FieldTable.EMPTY);

    @Test
    void sharesKeysInProportionToTheWeights() {
        List.of(1, 2, 7).forEach(weight -> bind(router, weight, "q" + weight));

        List<String> winners = winners(router);

        for (int weight : List.of(1, 2, 7)) {
            assertThat(Collections.frequency(winners, "q" + weight))
                    .isCloseTo(KEYS * weight / 10, withinPercentage(10));
        }
    }

    @Test
    void theOrderOfBindingDoesNotMatter() {
        Router<String> reversed = new ConsistentHashRouter<>(FieldTable.EMPTY);
        List.of("a", "b", "c").forEach(queue -> bind(router, 1, queue));
        List.of("c", "b", "a").forEach(queue -> bind(reversed, 1, queue));

        assertThat(winners(router)).hasSize(KEYS).isEqualTo(winners(reversed));
    }

    @Test
    void aNewDestinationMovesOnlyTheKeysThatItTakesAndGivesThemBack() {
        List.of("a", "b", "c").forEach(queue -> bind(router, 1, queue));
        List<String> before = winners(router);

        Router.Route added = bind(router, 1, "d");
        List<String> after = winners(router);
        added.remove();

        assertThat(IntStream.range(0, KEYS)
                        .filter(key -> !after.get(key).equals(before.get(key)))
                        .mapToObj(after::get))
                .containsOnly("d");
        assertThat(winners(router)).isEqualTo(before);
    }

    @Test
    void aWeightBelowOneIsRefused() {
        assertThatThrownBy(() -> bind(router, 0, "a")).hasMessageContaining("greater than 0");
    }

    private static Router.Route bind(Router<String> router, int weight, String queue) {
        return router.bind(ShortString.of(String.valueOf(weight)), FieldTable.EMPTY, queue);
    }

    private static List<String> winners(Router<String> router) {
        return IntStream.range(0, KEYS)
                .boxed()
                .flatMap(key -> RoutersTest.route(router, Messages.withKey("key" + key)).stream())
                .toList();
    }
}
