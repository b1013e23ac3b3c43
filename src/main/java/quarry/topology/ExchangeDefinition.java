package quarry.topology;

import quarry.message.FieldTable;

/** An exchange as it was declared. */
public record ExchangeDefinition(
        String name,
        String type,
        Durability durability,
        Lifetime lifetime,
        Visibility visibility,
        FieldTable arguments) {

    public enum Visibility {
        PUBLIC,
        /** Takes messages only from other exchanges. */
        INTERNAL
    }
}
