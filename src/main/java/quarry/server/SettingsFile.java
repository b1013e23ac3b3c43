package quarry.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import quarry.message.FileProblem;

/** A file of {@code QUARRY_NAME=value} lines. It has no quotes or escapes, so any password can be written as it is. */
final class SettingsFile {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private SettingsFile() {}

    /** Hands the file's settings to Quarkus, but for those that the environment or a system property gives. */
    static void apply(Path file) {
        read(file).forEach((property, value) -> {
            if (System.getenv(SettingNames.variableOf(property)) == null) {
                System.getProperties().putIfAbsent(property, value);
            }
        });
    }

    /** Returns the values by property name. A refusal quotes no value, since one is a password. */
    static Map<String, String> read(Path file) {
        Map<String, String> values = new HashMap<>();
        List<String> lines = linesOf(file);
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String place = file + ", line " + (i + 1) + ": ";
            int equals = line.indexOf('=');
            if (equals < 1) {
                throw new StartupException(place + "expected NAME=value");
            }
            String variable = line.substring(0, equals).strip();
            String property = SettingNames.propertyOf(variable)
                    .orElseThrow(() -> new StartupException(place + "there is no setting " + variable));
            if (values.put(property, line.substring(equals + 1).strip()) != null) {
                throw new StartupException(place + variable + " is set twice");
            }
        }
        return values;
    }

    private static List<String> linesOf(Path file) {
        try {
            String text = Files.readString(file);
            return text.substring(text.startsWith(BYTE_ORDER_MARK) ? 1 : 0)
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new StartupException("cannot read the settings file " + file + ": " + FileProblem.of(e));
        }
    }
}
