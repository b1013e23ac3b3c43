package quarry.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static quarry.net.Authority.EC_KEY;
import static quarry.net.Authority.RSA_KEY;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quarry.net.Authority.Pair;

class TlsKeysTest {
    @TempDir
    static Path folder;

    private static Authority authority;
    private static Pair rsa;
    private static Pair ec;

    @BeforeAll
    static void issue() throws Exception {
        authority = Authority.root(folder, "Root").intermediate();
        rsa = authority.server(RSA_KEY);
        ec = authority.server(EC_KEY);
    }

    @ParameterizedTest
    @CsvSource({
        "RSA, pkcs8 -topk8 -nocrypt, BEGIN PRIVATE KEY",
        "RSA, pkey -traditional, BEGIN RSA PRIVATE KEY",
        "EC, pkcs8 -topk8 -nocrypt, BEGIN PRIVATE KEY",
        "EC, ec, BEGIN EC PRIVATE KEY"
    })
    void everyKeyFormatOfOpensslIsRead(String algorithm, String conversion, String marker) throws Exception {
        Pair pair = algorithm.equals("RSA") ? rsa : ec;
        String key = authority.openssl(conversion, "-in", pair.key());
        assertThat(key).contains(marker);
        assertThat(load(pair.chain(), authority.write(key)).certificate()).isEqualTo(pair.certificate());
    }

    @Test
    void oneFileMayHoldBothWithAByteOrderMarkCrlfAndComments() throws Exception {
        String text = "\uFEFF" + Files.readString(ec.chain()) + "\n# Renewed in January\n" + Files.readString(ec.key());
        Path both = authority.write(text.replace("\n", "\r\n"));
        assertThat(load(both, both).certificate()).isEqualTo(ec.certificate());
    }

    @Test
    void aKeyOfAnotherCertificateIsNamed() throws Exception {
        Path otherEc = authority.write(authority.openssl(EC_KEY));
        Path otherRsa = authority.write(authority.openssl("genrsa 1024"));
        assertMismatch(ec.chain(), otherEc);
        assertMismatch(ec.chain(), rsa.key());
        assertMismatch(rsa.chain(), otherRsa);
    }

    private static void assertMismatch(Path chain, Path key) {
        assertThat(refusalOf(chain, key))
                .isEqualTo("the key in " + key + " does not belong to the first certificate in " + chain);
    }

    @ParameterizedTest
    @CsvSource({"pkcs8 -topk8 -passout pass:secret", "ec -aes128 -passout pass:secret"})
    void anEncryptedKeyIsNamed(String encryption) throws Exception {
        Path key = authority.write(authority.openssl(encryption, "-in", ec.key()));
        assertThat(refusalOf(ec.chain(), key)).startsWith(key + " is encrypted");
    }

    @Test
    void aFileThatIsCutShortIsNamed() throws Exception {
        Path chain = withoutItsEnd(ec.chain());
        Path key = withoutItsEnd(ec.key());
        assertThat(refusalOf(chain, ec.key())).startsWith(chain + " holds no certificate");
        assertThat(refusalOf(ec.chain(), key)).startsWith(key + " holds no RSA or EC private key");
    }

    private static Path withoutItsEnd(Path file) throws Exception {
        String text = Files.readString(file);
        return authority.write(text.substring(0, text.length() - 60));
    }

    @Test
    void aChainOutOfOrderIsNamed() throws Exception {
        Path chain = authority.write(Files.readString(authority.file()) + Files.readString(ec.chain()));
        assertThat(refusalOf(chain, ec.key())).startsWith(chain + " must hold the server's certificate and then");
    }

    @Test
    void aFileThatCannotBeReadIsNamed() throws Exception {
        Path absent = folder.resolve("absent.pem");
        Path huge = Files.write(folder.resolve("huge.pem"), new byte[1024 * 1024 + 1]);
        assertThat(refusalOf(absent, ec.key())).isEqualTo("cannot read " + absent + ": it does not exist");
        assertThat(refusalOf(ec.chain(), folder)).startsWith("cannot read " + folder + ": ");
        assertThat(refusalOf(huge, ec.key())).isEqualTo(huge + " is larger than 1 MiB");
    }

    @Test
    void authoritiesWithoutACertificateAreNamed() {
        TlsFiles files = new TlsFiles(ec.chain(), ec.key(), Optional.of(rsa.key()));
        assertThat(catchThrowableOfType(PemException.class, () -> TlsKeys.of(files.read())))
                .hasMessageStartingWith(rsa.key() + " holds no certificate");
    }

    private static TlsKeys load(Path chain, Path key) {
        return TlsKeys.of(new TlsFiles(chain, key, Optional.empty()).read());
    }

    private static String refusalOf(Path chain, Path key) {
        return catchThrowableOfType(PemException.class, () -> load(chain, key)).getMessage();
    }
}
