package quarry.aot;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.RuntimeReflection;

/**
 * Registers what Quarkus lists for reflection, except the Kubernetes model. Quarkus lists all of that, builders included,
 * because its jars are indexed, and has no setting against it. It would double the executable and the time to build it.
 */
public final class QuarkusReflection implements Feature {
    private static final String LIST = "META-INF/native-image/reflect-config.json";

    @Override
    public void beforeAnalysis(BeforeAnalysisAccess access) {
        try (InputStream list = access.getApplicationClassLoader().getResourceAsStream(LIST)) {
            for (JsonNode entry : new ObjectMapper().readTree(list)) {
                String name = entry.required("name").asText();
                Class<?> type = name.startsWith("io.fabric8.") ? null : access.findClassByName(name);
                if (type != null) {
                    RuntimeReflection.register(type);
                    entry.properties().forEach(wish -> register(type, wish.getKey(), wish.getValue()));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void register(Class<?> type, String wish, JsonNode members) {
        try {
            switch (wish) {
                case "name", "condition" -> {}
                case "allDeclaredClasses" -> RuntimeReflection.registerAllDeclaredClasses(type);
                case "queryAllDeclaredConstructors" -> RuntimeReflection.registerAllDeclaredConstructors(type);
                case "queryAllDeclaredMethods" -> RuntimeReflection.registerAllDeclaredMethods(type);
                case "allDeclaredConstructors", "allPublicConstructors" -> {
                    RuntimeReflection.registerAllDeclaredConstructors(type);
                    RuntimeReflection.register(type.getDeclaredConstructors());
                }
                case "allDeclaredMethods" -> {
                    RuntimeReflection.registerAllDeclaredMethods(type);
                    RuntimeReflection.registerAllRecordComponents(type);
                    RuntimeReflection.register(type.getDeclaredMethods());
                }
                case "allDeclaredFields" -> {
                    RuntimeReflection.registerAllDeclaredFields(type);
                    RuntimeReflection.register(type.getDeclaredFields());
                }
                case "fields" ->
                    RuntimeReflection.register(Stream.of(type.getDeclaredFields())
                            .filter(field -> members.findValuesAsText("name").contains(field.getName()))
                            .toArray(Field[]::new));
                case "methods" -> RuntimeReflection.register(named(type, members));
                case "queriedMethods" -> RuntimeReflection.registerAsQueried(named(type, members));
                default -> throw new IllegalStateException("Quarkus asks for '" + wish + "' of " + type);
            }
        } catch (NoClassDefFoundError optionalLibrary) {
            // GraalVM skips such an entry too.
        }
    }

    /** With all their overloads. */
    private static Executable[] named(Class<?> type, JsonNode members) {
        List<String> names = members.findValuesAsText("name");
        return Stream.concat(
                        Stream.of(type.getDeclaredConstructors()).filter(constructor -> names.contains("<init>")),
                        Stream.of(type.getDeclaredMethods()).filter(method -> names.contains(method.getName())))
                .toArray(Executable[]::new);
    }
}
