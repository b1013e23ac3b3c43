package quarry.server;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.server.ServeProcess.serve;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quarry.net.Authority;

class TlsStartupIT {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            TLS_CERT=tls.crt TLS_KEY=absent.key | TLS: cannot read absent.key: it does not exist
            TLS_CERT=tls.crt TLS_KEY=other.key  | TLS: the key in other.key does not belong to the first certificate in tls.crt
            TLS_CLIENT_CERTS=required           | QUARRY_TLS_CLIENT_CERTS needs QUARRY_TLS_CA
            PLAIN_PORTS=disabled                | QUARRY_PLAIN_PORTS=disabled needs QUARRY_TLS_CERT
            PLAIN_PORTS=off                     | QUARRY_PLAIN_PORTS must be one of enabled, disabled, not 'off'
            """)
    void aMistakeStopsTheStartWithOneLine(String settings, String complaint, @TempDir Path folder) throws Exception {
        Authority authority = Authority.root(folder, "Root");
        Files.copy(authority.server(Authority.EC_KEY).chain(), folder.resolve("tls.crt"));
        Files.writeString(folder.resolve("other.key"), authority.openssl(Authority.EC_KEY));
        Map<String, String> variables = Stream.of(settings.split(" "))
                .map(setting -> setting.split("="))
                .collect(Collectors.toMap(setting -> "QUARRY_" + setting[0], setting -> setting[1]));

        try (ServeProcess process = serve(folder, variables)) {
            assertThat(process.awaitExit()).isEqualTo(1);
            assertThat(process.output()).containsExactly("quarry: " + complaint);
        }
        assertThat(folder.resolve("data")).doesNotExist();
    }
}
