package quarry.topology;

import quarry.message.FieldTable;
import quarry.message.ShortString;

/** A binding from an exchange. All its parts together are its identity. */
public record BindingDefinition(
        String source, Target target, String destination, ShortString key, FieldTable arguments) {

    public enum Target {
        QUEUE,
        EXCHANGE
    }

    public BindingDefinition {
        arguments = arguments.sorted();
    }
}
