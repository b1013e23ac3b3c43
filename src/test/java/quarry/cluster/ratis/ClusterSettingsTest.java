package quarry.cluster.ratis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import quarry.cluster.link.Address;

class ClusterSettingsTest {
    @Test
    void anyNumberOfSpacesAndCommasMayStandBetweenPeers() {
        assertThat(ClusterSettings.parsePeers(" a = h:1" + ", ".repeat(50_000) + "\nb=[::1]:2,"))
                .isEqualTo(Map.of("a", new Address("h", 1), "b", new Address("::1", 2)));
    }
}
