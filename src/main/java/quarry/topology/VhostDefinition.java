package quarry.topology;

import java.util.List;
import quarry.queue.QueueType;

/** A vhost's own settings. A queue is of the default type if its declaration names none and could be of that type. */
public record VhostDefinition(
        String name, String description, List<String> tags, QueueType defaultQueueType, boolean tracing) {
    public VhostDefinition {
        DeclarationRules.checkName("vhost", name);
        tags = List.copyOf(tags);
    }

    public static VhostDefinition named(String name) {
        return new VhostDefinition(name, "", List.of(), QueueType.CLASSIC, false);
    }

    static VhostDefinition read(String name, Fields fields) {
        if (!fields.has("tags")) {
            return named(name);
        }
        return new VhostDefinition(
                name,
                fields.text("description"),
                fields.texts("tags"),
                fields.constant("default_queue_type", QueueType.values()),
                fields.flag("tracing"));
    }

    Fields fields() {
        return Fields.NONE
                .with("description", description)
                .with("tags", tags)
                .with("default_queue_type", defaultQueueType)
                .with("tracing", tracing);
    }
}
