package quarry.operator.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether what holds messages goes with its resource. */
public enum DeletionPolicy {
    @JsonProperty("retain")
    RETAIN,
    @JsonProperty("delete")
    DELETE
}
