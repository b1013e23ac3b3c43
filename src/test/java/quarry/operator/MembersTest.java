package quarry.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import quarry.operator.crd.Key;

class MembersTest {
    private static final Key CLUSTER = new Key("shop", "quarry");

    private static ObjectNode claim(int ordinal) {
        return Kind.VOLUME_CLAIM.blank(CLUSTER.sibling("data-quarry-" + ordinal), Map.of());
    }

    @Test
    void aLostConfigMapComesBackAsItWasWhateverVolumesAreLeft() {
        Members scaledDown = new Members(1, 3, true, false);
        Members growing = new Members(5, 3, true, false);

        assertThat(Members.recover(List.of(scaledDown.annotate(claim(0)), scaledDown.annotate(claim(1))), 1, false))
                .isEqualTo(scaledDown);
        assertThat(Members.recover(List.of(claim(0), growing.annotate(claim(1))), 5, true))
                .isEqualTo(growing);
    }

    @Test
    void withoutACopyNoNodeIsForgottenAndNoneThatLeftComesBack() {
        ObjectNode left = claim(3);
        left.withObjectProperty("metadata").put("deletionTimestamp", "2027-01-01T00:00:00Z");

        Members members = Members.recover(List.of(claim(0), claim(2), left), 1, false);

        assertThat(members.towards(1, CLUSTER, Optional.empty(), false)).isEqualTo(new Members(3, 3, true, false));
        assertThat(Members.recover(List.of(left), 5, false)).isEqualTo(Members.founding(5, false));
    }
}
