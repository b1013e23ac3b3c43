package quarry.server;

import io.smallrye.config.ConfigMappings;
import io.smallrye.config.ConfigMappings.ConfigClass;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Users know a setting as a variable, {@code QUARRY_AMQP_PORT}; Quarkus as a property, {@code quarry.amqp-port}. */
final class SettingNames {
    private static final Set<String> PROPERTIES =
            Set.copyOf(ConfigMappings.getProperties(ConfigClass.configClass(Settings.class))
                    .keySet());

    private SettingNames() {}

    static String variableOf(String property) {
        return property.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    }

    static Optional<String> propertyOf(String variable) {
        return PROPERTIES.stream()
                .filter(property -> variableOf(property).equals(variable))
                .findAny();
    }
}
