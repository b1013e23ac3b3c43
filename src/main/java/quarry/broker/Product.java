package quarry.broker;

import java.util.ResourceBundle;

/** What the broker calls itself. */
public final class Product {
    public static final String NAME = "Quarry";

    /** Maven writes it into a resource. A native build runs this initializer, so the executable needs no resource. */
    public static final String VERSION =
            ResourceBundle.getBundle("quarry.broker.build").getString("version");

    /** The RabbitMQ whose behaviour Quarry follows. Frameworks turn features on by it. */
    public static final String RABBITMQ_VERSION = "4.2.5";

    private Product() {}
}
