package quarry.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jboss.logging.Logger;

/** Fails as a broker would, with a line in the log from another thread, on an input that only guidance can find. */
public final class PlantedFault implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts("harmless");
    }

    @Override
    public void accept(byte[] input) {
        if (new String(input, UTF_8).startsWith("open sesame")) {
            CompletableFuture.runAsync(
                            () -> Logger.getLogger(PlantedFault.class).error("planted"))
                    .join();
        }
    }
}
