package quarry.blackbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static quarry.blackbox.Client.eventually;

import com.rabbitmq.client.Connection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Compiles and runs the code of the recipes page, and expects the output that the page shows below it. */
@BlackBox
@QuarryOnly
class RecipesIT {
    private static final Path PAGE = Path.of("docs", "recipes.md");
    private static final String PROGRAM = """
            import com.rabbitmq.client.*;
            import java.util.*;

            public class Recipe {
                public static Connection run(String uri, java.io.PrintStream out) throws Exception {
                    %s
                    %s
                    return connection;
                }
            }
            """;

    static Stream<Arguments> recipes() throws IOException {
        String[] sections = Files.readString(PAGE).split("(?m)^## ");
        String setUp = onlyBlock("java", sections[0]);
        return Arrays.stream(sections)
                .skip(1)
                .map(section -> arguments(
                        Named.of(
                                section.lines().findFirst().orElseThrow(),
                                PROGRAM.formatted(setUp, onlyBlock("java", section))),
                        onlyBlock("text", section)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("recipes")
    void recipePrintsWhatThePageShows(String program, String expected, Client client, @TempDir Path folder)
            throws Exception {
        Path source = Files.writeString(folder.resolve("Recipe.java"), program);
        Path library = Path.of(Connection.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-cp", library.toString(), source.toString()))
                .as("the compiler's exit status")
                .isZero();
        var output = new ByteArrayOutputStream();

        try (var loader = new URLClassLoader(
                        new URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
                var connection = (Connection) loader.loadClass("Recipe")
                        .getMethod("run", String.class, PrintStream.class)
                        .invoke(null, client.uri().toString(), new PrintStream(output, true, UTF_8))) {
            eventually().untilAsserted(() -> assertThat(output.toString(UTF_8)).isEqualToNormalizingNewlines(expected));
            assertThat(connection.getCloseReason()).isNull();
        }
    }

    private static String onlyBlock(String language, String section) {
        List<MatchResult> blocks = Pattern.compile("(?s)```" + language + "\\R(.*?)```")
                .matcher(section)
                .results()
                .toList();
        assertThat(blocks).as("%s blocks in %s", language, section).hasSize(1);
        return blocks.get(0).group(1);
    }
}
