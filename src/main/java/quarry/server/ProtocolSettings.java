package quarry.server;

import io.smallrye.config.WithConverter;
import java.util.Optional;
import quarry.server.SettingTypes.PortOrOff;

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
}
