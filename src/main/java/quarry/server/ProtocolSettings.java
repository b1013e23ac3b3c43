package quarry.server;

import io.smallrye.config.WithConverter;
import io.smallrye.config.WithDefault;
import java.util.Optional;
import quarry.server.SettingTypes.ByteSize;
import quarry.server.SettingTypes.PortOrOff;
import quarry.server.SettingTypes.Seconds;

/** The part of the {@link Settings} that is about MQTT and STOMP. Their default ports are in {@link Purpose}. */
public interface ProtocolSettings {
    Optional<@WithConverter(PortOrOff.class) Integer> mqttPort();

    Optional<@WithConverter(PortOrOff.class) Integer> mqttsPort();

    Optional<@WithConverter(PortOrOff.class) Integer> mqttWsPort();

    Optional<@WithConverter(PortOrOff.class) Integer> mqttWssPort();

    Optional<@WithConverter(PortOrOff.class) Integer> stompPort();

    Optional<@WithConverter(PortOrOff.class) Integer> stompsPort();

    Optional<@WithConverter(PortOrOff.class) Integer> stompWsPort();

    Optional<@WithConverter(PortOrOff.class) Integer> stompWssPort();

    /** Who an MQTT client is that names no user. Without it, such a client is refused. */
    Optional<String> mqttAnonymousUser();

    /** How long an MQTT session may outlast its connection. */
    @WithDefault("86400")
    @WithConverter(Seconds.class)
    int mqttMaxSessionExpiry();

    /** The bytes of all retained messages together. When absent, it follows the heap's size. */
    Optional<@WithConverter(ByteSize.class) Long> retainedMemory();
}
