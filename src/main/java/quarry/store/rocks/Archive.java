package quarry.store.rocks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import quarry.message.LogText;

/**
 * A backup as one ZIP file: a data folder's identity and store, and then a list of those files. ZIP's closing directory
 * shows that a file is whole and its checksums guard the contents, but only that list guards the names.
 */
final class Archive {
    static final String LIST = "quarry-backup";

    /** No such name leads out of the folder. */
    private static final Pattern FILE_NAME =
            Pattern.compile(DataFolder.IDENTITY + "|" + DataFolder.DATABASE + "/\\w[\\w.-]*");

    private Archive() {}

    /** Throws a {@link ZipException} or an {@code EOFException} for a file that is no sound backup. */
    static void unpack(Path file, Path folder) throws IOException {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            for (String name : checkedNames(zip)) {
                ZipEntry entry = zip.getEntry(name);
                try (var in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                    Files.copy(in, folder.resolve(name));
                    if (in.getChecksum().getValue() != entry.getCrc()) {
                        throw new ZipException("the checksum of " + name + " is wrong");
                    }
                }
            }
        }
    }

    private static List<String> checkedNames(ZipFile zip) throws IOException {
        ZipEntry list = zip.getEntry(LIST);
        List<String> names = zip.stream()
                .map(ZipEntry::getName)
                .filter(name -> !name.equals(LIST))
                .toList();
        if (list == null || !names.contains(DataFolder.IDENTITY)) {
            throw new ZipException("it is an archive of something else");
        }
        for (String name : names) {
            if (!FILE_NAME.matcher(name).matches()) {
                throw new ZipException("'" + LogText.of(name) + "' is no file of a data folder");
            }
        }
        byte[] expected = listOf(names);
        try (InputStream in = zip.getInputStream(list)) {
            if (!Arrays.equals(expected, in.readNBytes(expected.length + 1))) {
                throw new ZipException("its files are not those that it lists");
            }
        }
        return names;
    }

    static byte[] listOf(List<String> names) {
        return (String.join("\n", names) + "\n").getBytes(UTF_8);
    }
}
