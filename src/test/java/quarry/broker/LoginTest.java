package quarry.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginTest {
    @Test
    void guestMayLogInFromLoopbackOnly(@TempDir Path folder) throws Exception {
        byte[] password = "guest".getBytes(UTF_8);
        InetAddress elsewhere = InetAddress.getByAddress(new byte[] {(byte) 192, 0, 2, 1});
        try (EmbeddedBroker node = new EmbeddedBroker(folder)) {
            assertThat(EmbeddedBroker.await(
                                    node.broker.authenticate("guest", password, InetAddress.getLoopbackAddress()))
                            .name())
                    .isEqualTo("guest");
            assertThatThrownBy(() -> EmbeddedBroker.await(node.broker.authenticate("guest", password, elsewhere)))
                    .hasRootCauseMessage("ACCESS_REFUSED - user 'guest' can only connect via localhost");
        }
    }
}
