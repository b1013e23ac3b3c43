package quarry.net;

import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import quarry.message.LogText;

/**
 * Keeps the latest usable keys from the {@link TlsFiles}. It compares contents instead of watching for events, which
 * works alike for files that are rewritten, renamed, or swapped behind a symbolic link as Kubernetes does.
 */
public final class TlsReloader {
    private static final Logger LOG = Logger.getLogger(TlsReloader.class);

    private sealed interface Reading {}

    private record Found(TlsFiles.Contents contents) implements Reading {}

    private record Failed(@Nullable String problem) implements Reading {}

    private final TlsFiles files;
    private Reading previous;
    private Reading judged;
    private volatile TlsKeys keys;

    /** Throws a {@link PemException} if the files cannot be used. */
    public TlsReloader(TlsFiles files) {
        TlsFiles.Contents contents = files.read();
        this.files = files;
        this.keys = TlsKeys.of(contents);
        this.previous = new Found(contents);
        this.judged = previous;
    }

    /** For any thread. */
    public TlsKeys keys() {
        return keys;
    }

    /**
     * Returns new keys if it has taken them into use. Files count once two calls have found them the same, so that a
     * renewal that writes one after the other is not reported as a mismatch. For one thread at a time.
     */
    public Optional<TlsKeys> poll() {
        Reading reading = read();
        boolean settled = reading.equals(previous);
        previous = reading;
        if (!settled || reading.equals(judged)) {
            return Optional.empty();
        }
        judged = reading;
        if (reading instanceof Found found) {
            return adopt(found.contents());
        }
        return keep(((Failed) reading).problem());
    }

    private Reading read() {
        try {
            return new Found(files.read());
        } catch (PemException e) {
            return new Failed(e.getMessage());
        }
    }

    private Optional<TlsKeys> adopt(TlsFiles.Contents contents) {
        try {
            keys = TlsKeys.of(contents);
            return Optional.of(keys);
        } catch (PemException e) {
            return keep(e.getMessage());
        }
    }

    private static Optional<TlsKeys> keep(@Nullable String problem) {
        LOG.warn(LogText.of("The TLS files have changed, but the previous ones stay in use: " + problem));
        return Optional.empty();
    }

    /** Logs which certificate is in use. An expired one is only warned of, since some clients do not check. */
    public void announce() {
        X509Certificate certificate = keys.certificate();
        Instant expiry = certificate.getNotAfter().toInstant();
        String subject =
                DistinguishedName.of(certificate.getSubjectX500Principal()).toString();
        if (expiry.isBefore(Instant.now())) {
            LOG.warnf("TLS uses the certificate '%s', which expired at %s", subject, expiry);
        } else {
            LOG.infof("TLS uses the certificate '%s', which is valid until %s", subject, expiry);
        }
    }
}
