package quarry.operator.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record TopologyStatus(
        long observedGeneration,
        @Default("[]") List<Condition> conditions,

        @JsonPropertyDescription(
                "Whether the broker has ever accepted this resource. If not, deleting it changes nothing there.")
        boolean declared,

        @JsonPropertyDescription("The user that it was last declared for.") @Nullable
        String username,

        @JsonPropertyDescription("The Secret with the user's username and password.") @Nullable
        Named credentials) {
    public static final TopologyStatus NONE = new TopologyStatus(0, List.of(), false, null, null);
}
