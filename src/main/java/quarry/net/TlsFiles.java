package quarry.net;

import java.nio.file.Path;
import java.util.Optional;

/** Where the server's certificate chain and key are, and the authorities that sign clients' certificates. */
public record TlsFiles(Path chain, Path key, Optional<Path> authorities) {
    /** Equal as long as no file has changed, whatever happens to the links and times. */
    record Contents(PemFile chain, PemFile key, Optional<PemFile> authorities) {}

    Contents read() {
        return new Contents(PemFile.read(chain), PemFile.read(key), authorities.map(PemFile::read));
    }
}
