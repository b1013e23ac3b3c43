package quarry.topology;

/** One step of a message's way through the exchanges. A delay leads from an exchange to itself. */
public record RouteStep(String source, BindingDefinition.Target target, String destination, Via via) {
    public enum Via {
        BINDING,
        ALTERNATE,
        DELAY
    }
}
