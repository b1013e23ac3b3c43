package quarry.store.rocks;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import quarry.store.Backups;

/** Makes an {@link Archive} of a folder piece by piece, and deletes the folder when it is closed. */
final class ArchivePacker implements Backups.Backup {
    private static final int PIECE_BYTES = 256 * 1024;

    private final Path folder;
    private final List<String> names;
    private final Iterator<String> unpacked;
    private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
    private final ZipOutputStream zip = new ZipOutputStream(piece);
    private InputStream file = InputStream.nullInputStream();
    private boolean complete;

    ArchivePacker(Path folder) throws IOException {
        this.folder = folder;
        names = FileTrees.deepestFirst(folder).stream()
                .filter(Files::isRegularFile)
                .map(path -> folder.relativize(path).toString())
                .toList();
        unpacked = names.iterator();
        // The store's files are compressed already.
        zip.setLevel(Deflater.NO_COMPRESSION);
    }

    @Override
    public byte[] nextPiece() throws IOException {
        piece.reset();
        while (piece.size() == 0 && !complete) {
            packMore();
        }
        return piece.toByteArray();
    }

    private void packMore() throws IOException {
        byte[] bytes = file.readNBytes(PIECE_BYTES);
        if (bytes.length > 0) {
            zip.write(bytes);
        } else if (unpacked.hasNext()) {
            String name = unpacked.next();
            file.close();
            file = Files.newInputStream(folder.resolve(name));
            zip.putNextEntry(new ZipEntry(name));
        } else {
            zip.putNextEntry(new ZipEntry(Archive.LIST));
            zip.write(Archive.listOf(names));
            zip.finish();
            complete = true;
        }
    }

    @Override
    public boolean isComplete() {
        return complete;
    }

    @Override
    public void close() throws IOException {
        InputStream open = file;
        try (zip;
                open) {
            FileTrees.delete(folder);
        }
    }
}
