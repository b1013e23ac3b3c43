package quarry.amqp;

import java.util.List;
import quarry.broker.Product;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ShortString;

/** What the broker says about itself in {@code connection.start}. */
final class ServerProperties {
    private static final List<String> CAPABILITIES = List.of(
            "publisher_confirms",
            "exchange_exchange_bindings",
            "basic.nack",
            "consumer_cancel_notify",
            "connection.blocked",
            "consumer_priorities",
            "authentication_failure_close",
            "per_consumer_qos",
            "direct_reply_to");

    private static final FieldTable FIXED = build();

    private ServerProperties() {}

    static FieldTable of(String clusterName) {
        return FIXED.with("cluster_name", FieldValue.of(ShortString.abbreviating(clusterName)));
    }

    private static FieldTable build() {
        FieldTable capabilities = FieldTable.EMPTY;
        for (String capability : CAPABILITIES) {
            capabilities = capabilities.with(capability, FieldValue.of(true));
        }
        return FieldTable.EMPTY
                .with("capabilities", FieldValue.of(capabilities))
                .with("information", FieldValue.of("Licensed under the Apache License 2.0"))
                .with("platform", FieldValue.of("Java"))
                .with("product", FieldValue.of(Product.NAME))
                .with("version", FieldValue.of(Product.RABBITMQ_VERSION))
                .with("quarry_version", FieldValue.of(Product.VERSION));
    }
}
