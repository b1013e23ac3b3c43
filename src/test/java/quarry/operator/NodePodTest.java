package quarry.operator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import quarry.operator.crd.Key;

class NodePodTest {
    private static NodePod started(String revision) {
        return new NodePod(new Key("shop", "quarry-0"), "", revision, true, false, false, Optional.empty());
    }

    private static NodePod stuck(String revision) {
        return new NodePod(new Key("shop", "quarry-1"), "", revision, false, false, false, Optional.empty());
    }

    @Test
    void aRevisionIsHeldBackOnlyWhileAllItsPodsFailToStart() {
        List<NodePod> updating = List.of(started("old"), stuck("old"), stuck("bad"));

        assertThat(NodePod.isUnproven("bad", updating)).isTrue();
        assertThat(NodePod.isUnproven("old", updating)).as("taken back").isFalse();
        assertThat(NodePod.isUnproven("next", updating)).as("mended").isFalse();
    }
}
