package quarry.mqtt;

import quarry.message.FieldTable;
import quarry.message.FieldType;
import quarry.message.FieldValue;
import quarry.message.ShortString;
import quarry.topology.BindingDefinition;

/**
 * One filter with its options. They are kept as the arguments of its binding, in RabbitMQ's form.
 *
 * @param filter without the prefix of a shared subscription
 * @param id zero for none
 */
record Subscription(String filter, int qos, boolean noLocal, boolean retainAsPublished, int id) {
    private static final String OPTIONS = "x-mqtt-subscription-opts";
    private static final String FILTER = "x-mqtt-filter";
    private static final int MAX_ID = 0x0FFF_FFFF;

    /** Anybody who may bind the queue can have made the arguments. */
    static Subscription read(String pattern, FieldTable arguments, int qos) {
        FieldValue spelled = arguments.get(FILTER);
        boolean fits = spelled != null && Topics.patternOf(spelled.toString()).equals(pattern);
        return new Subscription(
                fits ? String.valueOf(spelled) : Topics.filterOf(pattern),
                qos,
                option(arguments, "no-local").equals("true"),
                option(arguments, "retain-as-published").equals("true"),
                option(arguments, "id").matches("\\d{1,9}")
                        ? Math.min(Integer.parseInt(option(arguments, "id")), MAX_ID)
                        : 0);
    }

    static int qosIn(FieldTable arguments) {
        return option(arguments, "qos").equals("0") ? 0 : 1;
    }

    private static String option(FieldTable arguments, String name) {
        FieldValue options = arguments.get(OPTIONS);
        return options == null || options.type() != FieldType.TABLE
                ? ""
                : String.valueOf(options.asTable().get(name));
    }

    ShortString pattern() {
        return ShortString.of(Topics.patternOf(filter));
    }

    /** Whether the client must look at each message's subscriptions. */
    boolean hasOptions() {
        return noLocal || retainAsPublished || id != 0;
    }

    /** Topics that start with {@code $} are only for filters that name their first level. */
    boolean startsWithWildcard() {
        return filter.startsWith("#") || filter.startsWith("+");
    }

    FieldTable arguments() {
        FieldTable options = FieldTable.EMPTY
                .with("qos", FieldValue.of(qos))
                .with("no-local", FieldValue.of(noLocal))
                .with("retain-as-published", FieldValue.of(retainAsPublished));
        FieldTable arguments = FieldTable.EMPTY.with(
                OPTIONS, FieldValue.of(id == 0 ? options : options.with("id", FieldValue.of(id))));
        return hasOwnSpelling() ? arguments.with(FILTER, FieldValue.of(filter)) : arguments;
    }

    private boolean hasOwnSpelling() {
        return filter.contains(".") || filter.contains("*");
    }

    BindingDefinition bindingTo(String queue, FieldTable arguments) {
        return new BindingDefinition(Topics.EXCHANGE, BindingDefinition.Target.QUEUE, queue, pattern(), arguments);
    }

    /** Most subscriptions need no arguments, and the queue tells their QoS. */
    BindingDefinition bindingToOwn(String queue) {
        return bindingTo(queue, hasOptions() || hasOwnSpelling() ? arguments() : FieldTable.EMPTY);
    }
}
