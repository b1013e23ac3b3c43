package quarry.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.microprofile.config.spi.Converter;
import quarry.cluster.ClusterException;
import quarry.cluster.link.Address;
import quarry.cluster.ratis.ClusterSettings;
import quarry.fuzz.FuzzTarget;

/** Reads an input as a file of settings, as a value of each type, and as a list of peers. */
public final class SettingsFuzz implements FuzzTarget {
    private static final List<Converter<?>> TYPES = List.of(
            new SettingTypes.Port(),
            new SettingTypes.PortOrOff(),
            new SettingTypes.Seconds(),
            new SettingTypes.ThreadCount(),
            new SettingTypes.QueueCount(),
            new SettingTypes.LogFormat(),
            new SettingTypes.ByteSize(),
            new SettingTypes.Placement());

    private Path file;

    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts(
                "\uFEFF# note\r\nQUARRY_AMQP_PORT = 5672\n\nQUARRY_DEFAULT_PASS=a=b\n",
                "64 MiB",
                "65535",
                "off",
                "a=host-1.example:25672, b@c = [::1%lo]:1,",
                "a=b:1" + ",".repeat(8000));
    }

    @Override
    public void start() throws IOException {
        file = Files.createTempFile("settings", null);
    }

    @Override
    public void accept(byte[] input) throws IOException {
        try {
            SettingsFile.read(Files.write(file, input));
        } catch (StartupException refused) {
            assertThat(refused).hasMessageContaining(file.toString());
        }
        String text = new String(input, UTF_8);
        for (Converter<?> type : TYPES) {
            try {
                type.convert(text);
            } catch (IllegalArgumentException refused) {
                assertThat(refused).hasMessageStartingWith("must be ");
            }
        }
        for (Address peer : peersIn(text)) {
            assertThat(Address.parse(peer.toString())).isEqualTo(peer);
        }
    }

    private static List<Address> peersIn(String text) {
        try {
            return List.copyOf(ClusterSettings.parsePeers(text).values());
        } catch (ClusterException refused) {
            return List.of();
        }
    }
}
