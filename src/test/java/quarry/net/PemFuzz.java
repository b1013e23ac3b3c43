package quarry.net;

import io.vertx.core.buffer.Buffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.store.rocks.FileTrees;

/** Reads an input as one file with a server's certificate, its key and the authorities. */
public final class PemFuzz implements FuzzTarget {
    private static final Refusals REFUSALS = Refusals.of(PemException.class);

    @Override
    public List<byte[]> seeds() throws Exception {
        Path folder = Files.createTempDirectory("keys");
        Authority.Pair server = Authority.root(folder, "root").server(Authority.EC_KEY);
        String both = Files.readString(server.chain()) + Files.readString(server.key());
        FileTrees.delete(folder);
        return FuzzTarget.texts(both, "\uFEFFnote\n" + both.replace("\n", "\r\n"));
    }

    @Override
    public void accept(byte[] input) throws Exception {
        PemFile file = new PemFile(Path.of("server.pem"), Buffer.buffer(input));
        REFUSALS.run(file::asAuthorities);
        REFUSALS.run(() -> TlsKeys.of(new TlsFiles.Contents(file, file, Optional.empty())));
    }
}
