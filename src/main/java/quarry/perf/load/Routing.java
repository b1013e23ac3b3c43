package quarry.perf.load;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import quarry.message.FieldTable;
import quarry.message.FieldValue;

/** How messages find their queues. The names are those of the option and of the exchange types. */
enum Routing {
    /** The default exchange. */
    NONE {
        @Override
        List<Binding> bindings(Target target) {
            return List.of();
        }
    },
    DIRECT,
    FANOUT {
        @Override
        List<List<Integer>> routes(int producer, Scenario scenario) {
            return List.of(IntStream.range(0, scenario.queues).boxed().toList());
        }
    },
    TOPIC {
        @Override
        List<List<Integer>> routes(int producer, Scenario scenario) {
            return everyQueueInTurn(scenario);
        }

        @Override
        List<Binding> bindings(Target target) {
            return target.groups()
                    .mapToObj(group -> (group % 2 == 0 ? "events.%s.*" : "*.%s.#").formatted(KeySpace.text(group)))
                    .map(pattern -> new Binding(pattern, FieldTable.EMPTY))
                    .toList();
        }

        @Override
        void address(Envelope envelope, Target target) {
            String member = envelope.variable(KeySpace.DIGITS, target.keys()::member);
            envelope.routingKey("events." + target.groupIn(envelope) + "." + member);
        }
    },
    HEADERS {
        @Override
        List<List<Integer>> routes(int producer, Scenario scenario) {
            return everyQueueInTurn(scenario);
        }

        @Override
        List<Binding> bindings(Target target) {
            FieldTable common =
                    FieldTable.EMPTY.with("x-match", FieldValue.of("all")).with("kind", FieldValue.of("event"));
            return target.groups()
                    .mapToObj(group -> new Binding("", common.with("group", FieldValue.of(KeySpace.text(group)))))
                    .toList();
        }

        @Override
        void address(Envelope envelope, Target target) {
            envelope.header("kind", FieldValue.of("event"));
            envelope.header("group", FieldValue.of(target.groupIn(envelope)));
        }
    };

    record Binding(String key, FieldTable arguments) {}

    /** A queue that messages are routed to. */
    record Target(int index, String name, KeySpace keys) {
        IntStream groups() {
            return keys.groupsOf(index);
        }

        String groupIn(Envelope envelope) {
            return envelope.variable(KeySpace.DIGITS, id -> keys.group(index, id));
        }
    }

    /** The sets of queues that a producer's messages reach in turn. By default, producers share out the queues. */
    List<List<Integer>> routes(int producer, Scenario scenario) {
        return IntStream.iterate(
                        producer % scenario.queues,
                        queue -> queue < scenario.queues,
                        queue -> queue + scenario.producers)
                .mapToObj(List::of)
                .toList();
    }

    List<Binding> bindings(Target target) {
        return List.of(new Binding(target.name(), FieldTable.EMPTY));
    }

    void address(Envelope envelope, Target target) {
        envelope.routingKey(target.name());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    private static List<List<Integer>> everyQueueInTurn(Scenario scenario) {
        return IntStream.range(0, scenario.queues).mapToObj(List::of).toList();
    }
}
