package quarry.definitions;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.fasterxml.jackson.dataformat.yaml.util.StringQuotingChecker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The notations of a definitions file. Both have the same shape. */
public enum Format {
    JSON,
    YAML;

    private static final JsonMapper JSON_MAPPER = new JsonMapper();

    // Every string value is quoted, so that no reader of any YAML version takes it for something else.
    private static final YAMLMapper YAML_MAPPER = new YAMLMapper(YAMLFactory.builder()
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
            .enable(YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
            .disable(YAMLGenerator.Feature.SPLIT_LINES)
            .stringQuotingChecker(new KeyQuoting())
            .build());

    /** By the name's ending. */
    static Optional<Format> ofFile(String name) {
        return switch (name.substring(Math.max(0, name.lastIndexOf('.'))).toLowerCase(Locale.ROOT)) {
            case ".json" -> Optional.of(JSON);
            case ".yaml", ".yml" -> Optional.of(YAML);
            default -> Optional.empty();
        };
    }

    /** Returns the number of documents. */
    int read(byte[] content, Outline outline) {
        return this == JSON ? JsonReader.read(content, outline) : YamlReader.read(content, outline);
    }

    /** Writes one object. */
    byte[] write(Fields fields) {
        ByteArrayBuilder bytes = new ByteArrayBuilder();
        try (JsonGenerator json = (this == JSON ? JSON_MAPPER : YAML_MAPPER).createGenerator(bytes)) {
            json.writeStartObject();
            fields.writeTo(json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    interface Fields {
        void writeTo(JsonGenerator json) throws IOException;
    }

    /** Jackson's own rule leaves keys such as {@code <<} bare. */
    private static final class KeyQuoting extends StringQuotingChecker.Default {
        private static final long serialVersionUID = 1;
        private static final Pattern WORD = Pattern.compile("[A-Za-z][\\w-]*");

        @Override
        public boolean needToQuoteName(String name) {
            return !WORD.matcher(name).matches() || super.needToQuoteName(name);
        }
    }
}
