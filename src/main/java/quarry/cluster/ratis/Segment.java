package quarry.cluster.ratis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.InvalidProtocolBufferException;

/** One file of a Ratis log: a header, then entries as length, bytes and checksum, then perhaps zeros. */
record Segment(Path path, long firstIndex, long lastIndex, long bytes) {
    private static final long STILL_OPEN = Long.MAX_VALUE;
    private static final Pattern NAME = Pattern.compile("log_(?:inprogress_)?(\\d{1,18})(?:-(\\d{1,18}))?");
    private static final byte[] HEADER = "RaftLog1".getBytes(US_ASCII);

    static Optional<Segment> of(File file) {
        Matcher name = NAME.matcher(file.getName());
        if (!name.matches()) {
            return Optional.empty();
        }
        long lastIndex = name.group(2) == null ? STILL_OPEN : Long.parseLong(name.group(2));
        return Optional.of(new Segment(file.toPath(), Long.parseLong(name.group(1)), lastIndex, file.length()));
    }

    /**
     * Returns the number of entries. A last entry that a crash cut short is dropped, since nobody was told that it is
     * stored; Ratis would refuse to start, and after a power cut perhaps on every node.
     */
    long verify() throws IOException {
        byte[] content = Files.readAllBytes(path);
        int written = content.length;
        while (written > 0 && content[written - 1] == 0) {
            written--;
        }
        int header = Math.min(written, HEADER.length);
        boolean sound = Arrays.equals(content, 0, header, HEADER, 0, header);
        long entries = 0;
        for (int start = header; sound && start < written; ) {
            long end = endOfEntry(content, start);
            if (end <= content.length && hasChecksum(content, start, (int) end - Integer.BYTES)) {
                entries++;
                start = (int) end;
            } else if (lastIndex == STILL_OPEN && end > written && end - start <= RaftTuning.MAX_APPEND_BYTES) {
                truncate(start);
                break;
            } else {
                sound = false;
            }
        }
        if (!sound || (lastIndex != STILL_OPEN && entries != lastIndex - firstIndex + 1)) {
            throw new DamageException(path + " is damaged at entry " + (firstIndex + entries));
        }
        // A crash may have left entries in the page cache alone, and Ratis reports all that it finds as stored.
        MemberFolder.sync(path);
        return entries;
    }

    private static long endOfEntry(byte[] content, int start) throws IOException {
        CodedInputStream in = CodedInputStream.newInstance(content, start, content.length - start);
        try {
            return Integer.toUnsignedLong(in.readRawVarint32()) + start + in.getTotalBytesRead() + Integer.BYTES;
        } catch (InvalidProtocolBufferException unfinishedLength) {
            return content.length + 1L;
        }
    }

    private static boolean hasChecksum(byte[] content, int from, int to) {
        return ByteBuffer.wrap(content).getInt(to) == MemberFolder.checksum(ByteBuffer.wrap(content, from, to - from));
    }

    private void truncate(int size) throws IOException {
        try (FileChannel file = FileChannel.open(path, WRITE)) {
            file.truncate(size).force(true);
        }
    }
}
