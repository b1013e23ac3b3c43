package quarry.net;

import static org.assertj.core.api.Assertions.assertThat;

import javax.security.auth.x500.X500Principal;
import org.junit.jupiter.api.Test;

class DistinguishedNameTest {
    @Test
    void aLineBreakAtAValuesEndStaysInThatValue() {
        DistinguishedName name = DistinguishedName.of(new X500Principal("CN=admin\\0D,OU=\\0Dé,O=c"));

        assertThat(name.commonName()).isEqualTo("admin\r");
        assertThat(name).hasToString("CN=admin\\0D,OU=\\0D\\C3\\A9,O=c");
    }
}
