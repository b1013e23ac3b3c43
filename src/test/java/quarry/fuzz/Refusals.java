package quarry.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/** The exceptions by which some parsers refuse an input. Any other, a subclass too, is a finding. */
public record Refusals(List<Class<?>> types) {
    public interface Reading {
        void run() throws Exception;
    }

    public interface Conversion<A, B> {
        B apply(A from) throws Exception;
    }

    public static Refusals of(Class<?>... types) {
        return new Refusals(List.of(types));
    }

    public boolean include(Throwable thrown) {
        return types.contains(thrown.getClass())
                && thrown.getMessage() != null
                && !thrown.getMessage().isBlank();
    }

    /** Empty if the input is refused. */
    public <T> Optional<T> read(Callable<T> reading) throws Exception {
        try {
            return Optional.of(reading.call());
        } catch (Exception thrown) {
            if (include(thrown)) {
                return Optional.empty();
            }
            throw thrown;
        }
    }

    /** Whether the input is taken. */
    public boolean run(Reading reading) throws Exception {
        return read(() -> {
                    reading.run();
                    return true;
                })
                .isPresent();
    }

    /** What is taken can be written, and reads back as something that is written the same. */
    public <T> void roundTrip(byte[] input, Conversion<byte[], T> decode, Conversion<T, byte[]> encode)
            throws Exception {
        Optional<T> taken = read(() -> decode.apply(input));
        if (taken.isPresent()) {
            byte[] written = encode.apply(taken.get());
            assertThat(encode.apply(decode.apply(written))).isEqualTo(written);
        }
    }
}
