package quarry.server;

import static quarry.server.SettingTypes.PortOrOff.OFF;

import java.util.Optional;

/** What a port is for. */
enum Purpose {
    AMQP("AMQP", "amqp"),
    AMQPS("AMQPS", "amqp/ssl"),
    MQTT("MQTT", "mqtt"),
    MQTTS("MQTTS", "mqtt/ssl"),
    MQTT_WS("MQTT over WebSocket", "http/web-mqtt"),
    MQTT_WSS("MQTT over secure WebSocket", "https/web-mqtt"),
    STOMP("STOMP", "stomp"),
    STOMPS("STOMPS", "stomp/ssl"),
    STOMP_WS("STOMP over WebSocket", "http/web-stomp"),
    STOMP_WSS("STOMP over secure WebSocket", "https/web-stomp"),
    HTTP("HTTP", "http"),
    HTTPS("HTTPS", "https"),
    METRICS("metrics", "http/prometheus");

    /** A port that nobody asked for is left to whoever has it, so that several brokers can share a machine. */
    record Wish(int number, boolean required) {
        private static Wish of(Optional<Integer> setting, int usual) {
            return new Wish(setting.orElse(usual), setting.isPresent());
        }
    }

    final String label;

    /** As in RabbitMQ's HTTP API. */
    final String protocol;

    Purpose(String label, String protocol) {
        this.label = label;
        this.protocol = protocol;
    }

    Wish wishOf(Settings settings) {
        return switch (this) {
            case AMQP -> new Wish(settings.amqpPort(), true);
            case AMQPS -> new Wish(settings.amqpsPort(), true);
            case MQTT -> Wish.of(settings.mqttPort(), 1883);
            case MQTTS -> Wish.of(settings.mqttsPort(), 8883);
            case MQTT_WS -> Wish.of(settings.mqttWsPort(), 15675);
            case MQTT_WSS -> Wish.of(settings.mqttWssPort(), OFF);
            case STOMP -> Wish.of(settings.stompPort(), 61613);
            case STOMPS -> Wish.of(settings.stompsPort(), 61614);
            case STOMP_WS -> Wish.of(settings.stompWsPort(), 15674);
            case STOMP_WSS -> Wish.of(settings.stompWssPort(), OFF);
            case HTTP -> new Wish(settings.httpPort(), true);
            case HTTPS -> new Wish(settings.httpsPort(), true);
            case METRICS -> new Wish(settings.metricsPort(), true);
        };
    }
}
