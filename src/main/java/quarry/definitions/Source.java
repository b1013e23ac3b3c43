package quarry.definitions;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file of definitions, or a request's body, which has no name. */
@SuppressWarnings("ArrayRecordComponent") // Sources are never compared, and too large to copy.
public record Source(@Nullable String file, Format format, byte[] content) {
    /** Room for about 400,000 bindings. */
    public static final int MAX_BYTES = 64 * 1024 * 1024;

    static final String TOO_LARGE = "larger than " + (MAX_BYTES >> 20) + " MiB";

    /** A file is JSON unless its name ends as YAML's do. */
    public static Source named(String file, byte[] content) {
        return new Source(file, Format.ofFile(file).orElse(Format.JSON), content);
    }

    /** One file, or a folder's .json, .yaml and .yml files by name. Its subfolders are not searched. */
    public static List<Source> readAll(Path path) throws IOException {
        List<Source> sources = new ArrayList<>();
        int bytesLeft = MAX_BYTES;
        for (Path file : Files.isDirectory(path) ? filesIn(path) : List.of(path)) {
            try (InputStream in = Files.newInputStream(file)) {
                byte[] content = in.readNBytes(bytesLeft + 1);
                bytesLeft -= content.length;
                if (bytesLeft < 0) {
                    throw new ImportException(path + " is " + TOO_LARGE);
                }
                sources.add(named(file.toString(), content));
            }
        }
        return sources;
    }

    /** Hidden names are passed over: a mounted ConfigMap keeps its real files under them, and editors their locks. */
    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            List<Path> files = all.filter(file -> {
                        String name = file.getFileName().toString();
                        return !name.startsWith(".") && Format.ofFile(name).isPresent() && !Files.isDirectory(file);
                    })
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new ImportException(folder + " has no .json, .yaml or .yml file");
            }
            return files;
        }
    }
}
