package quarry.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Definitions as a request's body. Files go as they are, so that the broker's errors can name their lines. */
record Upload(String mediaType, BodyPublisher body) {
    /** The broker takes no more. */
    private static final int MAX_BYTES = 64 << 20;

    static Upload ofInput(InputStream in, Optional<Notation> chosen) {
        try {
            return of(read(in, MAX_BYTES), chosen);
        } catch (IOException e) {
            throw Failure.toRead("standard input", e);
        }
    }

    static Upload ofPath(Path path, Optional<Notation> chosen) {
        return Files.isDirectory(path)
                ? ofFolder(path)
                : of(read(path, MAX_BYTES), chosen.or(() -> Notation.ofFile(path.toString())));
    }

    private static Upload of(byte[] content, Optional<Notation> known) {
        return new Upload(
                known.orElseGet(() -> Notation.ofContent(content)).mediaType, BodyPublishers.ofByteArray(content));
    }

    /** One form with all the files, which the broker applies together or not at all. */
    private static Upload ofFolder(Path folder) {
        String boundary = UUID.randomUUID().toString();
        var form = new ByteArrayOutputStream();
        for (Path file : definitionsIn(folder)) {
            String name = file.getFileName().toString().replaceAll("[\"\\\\\\p{Cntrl}]", "_");
            form.writeBytes("--%s\r\nContent-Disposition: form-data; name=\"file\"; filename=\"%s\"\r\n\r\n"
                    .formatted(boundary, name)
                    .getBytes(UTF_8));
            form.writeBytes(read(file, Math.max(0, MAX_BYTES - form.size())));
            form.writeBytes("\r\n".getBytes(UTF_8));
        }
        form.writeBytes(("--" + boundary + "--\r\n").getBytes(UTF_8));
        return new Upload("multipart/form-data; boundary=" + boundary, BodyPublishers.ofByteArray(form.toByteArray()));
    }

    private static List<Path> definitionsIn(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> files = entries.filter(
                            file -> !file.getFileName().toString().startsWith("."))
                    .filter(file -> Notation.ofFile(file.toString()).isPresent())
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw Exit.BAD_DATA.because(folder + " holds no .json, .yaml or .yml file");
            }
            return files;
        } catch (IOException e) {
            throw Failure.toRead(folder, e);
        }
    }

    private static byte[] read(Path file, int room) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, room);
        } catch (IOException e) {
            throw Failure.toRead(file, e);
        }
    }

    private static byte[] read(InputStream in, int room) throws IOException {
        byte[] content = in.readNBytes(room + 1);
        if (content.length > room) {
            throw Exit.BAD_DATA.because("the definitions are larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        return content;
    }
}
