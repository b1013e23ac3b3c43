package quarry.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** How a file of definitions is written. */
enum Notation {
    JSON(Api.JSON),
    YAML("application/yaml");

    private static final int SAMPLE_BYTES = 4096;

    final String mediaType;

    Notation(String mediaType) {
        this.mediaType = mediaType;
    }

    static Optional<Notation> chosen(Call call) {
        return call.arguments
                .choice("--format", List.of("json", "yaml"))
                .map(name -> valueOf(name.toUpperCase(Locale.ROOT)));
    }

    static Optional<Notation> ofFile(String name) {
        if (name.matches("(?is).*\\.ya?ml")) {
            return Optional.of(YAML);
        }
        return name.matches("(?is).*\\.json") ? Optional.of(JSON) : Optional.empty();
    }

    static Notation ofContent(byte[] content) {
        String start = new String(content, 0, Math.min(content.length, SAMPLE_BYTES), UTF_8);
        return start.matches("(?s)\uFEFF?\\s*\\{.*") ? JSON : YAML;
    }
}
