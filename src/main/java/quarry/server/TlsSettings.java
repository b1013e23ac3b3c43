package quarry.server;

import io.smallrye.config.WithConverter;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.util.Optional;
import org.eclipse.microprofile.config.spi.Converter;
import quarry.net.ClientVerification;
import quarry.net.LoginSource;
import quarry.net.ProxyProtocol;
import quarry.server.SettingTypes.Port;

/** The part of the {@link Settings} that is about TLS and proxies. */
public interface TlsSettings {
    /** The names are also those of {@code quarkus.http.insecure-requests}. */
    enum PlainPorts {
        ENABLED,
        DISABLED
    }

    /** With {@link #tlsKey}, it opens the TLS ports. */
    Optional<Path> tlsCert();

    Optional<Path> tlsKey();

    Optional<Path> tlsCa();

    /** Required when absent. */
    Optional<@WithConverter(ClientVerificationChoice.class) ClientVerification> tlsClientCerts();

    @WithDefault("distinguished_name")
    @WithConverter(LoginSourceChoice.class)
    LoginSource tlsLoginFrom();

    @WithDefault("5671")
    @WithConverter(Port.class)
    int amqpsPort();

    @WithDefault("15671")
    @WithConverter(Port.class)
    int httpsPort();

    @WithDefault("enabled")
    @WithConverter(PlainPortsChoice.class)
    PlainPorts plainPorts();

    @WithDefault("disabled")
    @WithConverter(ProxyProtocolChoice.class)
    ProxyProtocol proxyProtocol();

    final class ClientVerificationChoice implements Converter<ClientVerification> {
        @Override
        public ClientVerification convert(String text) {
            return SettingTypes.oneOf(ClientVerification.values(), text);
        }
    }

    final class LoginSourceChoice implements Converter<LoginSource> {
        @Override
        public LoginSource convert(String text) {
            return SettingTypes.oneOf(LoginSource.values(), text);
        }
    }

    final class PlainPortsChoice implements Converter<PlainPorts> {
        @Override
        public PlainPorts convert(String text) {
            return SettingTypes.oneOf(PlainPorts.values(), text);
        }
    }

    final class ProxyProtocolChoice implements Converter<ProxyProtocol> {
        @Override
        public ProxyProtocol convert(String text) {
            return SettingTypes.oneOf(ProxyProtocol.values(), text);
        }
    }
}
