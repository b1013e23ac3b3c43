package quarry.blackbox;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.zip.CRC32;

/** A message that says who sent it and in which place, and whose body shows any damage. */
record Parcel(int sender, int number) {
    static final int MIN_BYTES = 3 * Integer.BYTES;

    /** An incompressible body of the given size, which is the same every time. */
    byte[] body(int size) {
        byte[] body = new byte[size];
        new SplittableRandom(((long) sender << 32) + number).nextBytes(body);
        ByteBuffer fields = ByteBuffer.wrap(body).putInt(4, sender).putInt(8, number);
        fields.putInt(0, checksum(body));
        return body;
    }

    /** Empty if the body is damaged. */
    static Optional<Parcel> read(byte[] body) {
        ByteBuffer fields = ByteBuffer.wrap(body);
        if (body.length < MIN_BYTES || fields.getInt(0) != checksum(body)) {
            return Optional.empty();
        }
        return Optional.of(new Parcel(fields.getInt(4), fields.getInt(8)));
    }

    /** Mostly small, some of a few kilobytes, and now and then several frames. */
    static int mixedSize(RandomGenerator random) {
        int draw = random.nextInt(500);
        return MIN_BYTES + random.nextInt(draw == 0 ? 300_000 : draw < 50 ? 8_000 : 200);
    }

    private static int checksum(byte[] body) {
        var crc = new CRC32();
        crc.update(body, Integer.BYTES, body.length - Integer.BYTES);
        return (int) crc.getValue();
    }
}
