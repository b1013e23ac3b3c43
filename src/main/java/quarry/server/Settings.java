package quarry.server;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithConverter;
import io.smallrye.config.WithDefault;
import java.nio.file.Path;
import java.util.Optional;
import quarry.server.SettingTypes.ByteSize;
import quarry.server.SettingTypes.LogFormat;
import quarry.server.SettingTypes.Port;
import quarry.server.SettingTypes.QueueCount;
import quarry.server.SettingTypes.ThreadCount;

/** What a user can set. {@code amqpPort} is {@code QUARRY_AMQP_PORT} in the environment and in the settings file. */
@ConfigMapping(prefix = "quarry")
public interface Settings extends PeerSettings, ProtocolSettings, TlsSettings {
    String GUEST = "guest";

    @WithDefault("./data")
    Path dataDir();

    /** The address of every listener. */
    @WithDefault("127.0.0.1")
    String bind();

    @WithDefault("5672")
    @WithConverter(Port.class)
    int amqpPort();

    @WithDefault("15672")
    @WithConverter(Port.class)
    int httpPort();

    @WithDefault("15692")
    @WithConverter(Port.class)
    int metricsPort();

    @WithDefault(GUEST)
    String defaultUser();

    @WithDefault(GUEST)
    String defaultPass();

    /** Holds the password while {@link #defaultPass} is left at its default. A missing one is generated. */
    Optional<Path> defaultPassFile();

    /** A file or a folder of definitions, which are applied at start if they have changed. */
    Optional<Path> definitions();

    /** A folder of jars with plugins. */
    Optional<Path> pluginsDir();

    /** One for each core when absent. */
    Optional<@WithConverter(ThreadCount.class) Integer> eventLoops();

    /** The bytes of messages that all queues together keep in memory. When absent, it follows the heap's size. */
    Optional<@WithConverter(ByteSize.class) Long> messageMemory();

    /** Publishers are blocked while less disk space is free. When absent, it follows the disk's size. */
    Optional<@WithConverter(ByteSize.class) Long> diskFreeLimit();

    /** How many of this node's queues have metrics of their own. */
    @WithDefault("200")
    @WithConverter(QueueCount.class)
    int metricsQueues();

    /** Quarkus reads it, through {@code application.properties}. */
    @WithDefault("text")
    @WithConverter(LogFormat.class)
    String logFormat();

    /** How a listener's address is shown to the user. */
    default String address(int port) {
        return (bind().contains(":") ? "[" + bind() + "]" : bind()) + ":" + port;
    }
}
