package quarry.definitions;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;

/** Reads definitions in JSON, which may have comments and trailing commas. */
final class JsonReader {
    private static final ObjectReader TREES = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build()
            .reader();

    /** The parts of Jackson's messages that quote a value or speak of Jackson itself. */
    private static final Pattern UNWANTED = Pattern.compile(
            "(?<=Unrecognized token) '[^']*'| \\((for \\w+ starting|start marker) at .*|: enable `.*|, from `[^`]*`",
            Pattern.DOTALL);

    private JsonReader() {}

    /** Returns the number of documents. */
    static int read(byte[] content, Outline outline) {
        try (JsonParser parser = TREES.createParser(content)) {
            return readDocuments(parser, outline);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int readDocuments(JsonParser parser, Outline outline) {
        try {
            int documents = 0;
            for (; parser.nextToken() != null; documents++) {
                readDocument(parser, outline);
            }
            return documents;
        } catch (IOException e) {
            String reason = e instanceof JsonProcessingException json ? json.getOriginalMessage() : "it is not UTF-8";
            throw new SyntaxException(
                    parser.currentLocation().getLineNr(),
                    "not valid JSON: " + UNWANTED.matcher(reason).replaceAll(""));
        }
    }

    private static void readDocument(JsonParser parser, Outline outline) throws IOException {
        if (!parser.isExpectedStartObjectToken()) {
            throw SyntaxException.notAnObject(line(parser));
        }
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            int keyLine = line(parser);
            if (parser.nextToken() != JsonToken.START_ARRAY) {
                outline.value(key, TREES.readTree(parser), keyLine);
                continue;
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                int line = line(parser);
                outline.element(key, TREES.readTree(parser), line);
            }
        }
    }

    private static int line(JsonParser parser) {
        return parser.currentTokenLocation().getLineNr();
    }
}
