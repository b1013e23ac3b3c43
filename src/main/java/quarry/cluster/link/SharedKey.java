package quarry.cluster.link;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.NamedParameterSpec;
import java.util.Arrays;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import quarry.message.ByteWriter;

/** The one Ed25519 key and self-signed certificate that every holder of a secret arrives at. */
record SharedKey(PrivateKey key, X509Certificate certificate) {
    /** Whoever connects sees the public key, and can test guesses against it at this price each. */
    private static final int ITERATIONS = 210_000;

    private static final int SEED_BITS = 256;

    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int OBJECT_ID = 0x06;
    private static final int UTF8_STRING = 0x0C;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;
    private static final int SET = 0x31;

    static SharedKey derive(String secret) throws GeneralSecurityException {
        byte[] seed = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(new PBEKeySpec(secret.toCharArray(), ascii("quarry cluster"), ITERATIONS, SEED_BITS))
                .getEncoded();
        KeyPairGenerator generator = KeyPairGenerator.getInstance("Ed25519");
        generator.initialize(NamedParameterSpec.ED25519, new Seed(seed));
        KeyPair pair = generator.generateKeyPair();
        return new SharedKey(pair.getPrivate(), selfSigned(pair));
    }

    /** An Ed25519 private key is 32 random bytes, and the JDK computes a public key only while it generates a pair. */
    private static final class Seed extends SecureRandom {
        private static final long serialVersionUID = 1;

        private final byte[] seed;

        Seed(byte[] seed) {
            this.seed = seed;
        }

        @Override
        public void nextBytes(byte[] bytes) {
            System.arraycopy(seed, 0, bytes, 0, bytes.length);
        }
    }

    /** The JDK reads certificates but has no public way to write one. This is the least that X.509 allows. */
    private static X509Certificate selfSigned(KeyPair pair) throws GeneralSecurityException {
        byte[] ed25519 = der(SEQUENCE, der(OBJECT_ID, new byte[] {0x2B, 0x65, 0x70}));
        byte[] commonName = der(OBJECT_ID, new byte[] {0x55, 0x04, 0x03});
        byte[] name = der(SEQUENCE, der(SET, der(SEQUENCE, commonName, der(UTF8_STRING, ascii("Quarry cluster")))));
        byte[] always =
                der(SEQUENCE, der(UTC_TIME, ascii("700101000000Z")), der(GENERALIZED_TIME, ascii("99991231235959Z")));
        byte[] serial = der(INTEGER, new byte[] {1});
        byte[] claim = der(
                SEQUENCE, serial, ed25519, name, always, name, pair.getPublic().getEncoded());

        Signature signer = Signature.getInstance("Ed25519");
        signer.initSign(pair.getPrivate());
        signer.update(claim);
        byte[] certificate = der(SEQUENCE, claim, ed25519, der(BIT_STRING, new byte[] {0}, signer.sign()));
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(certificate));
    }

    /** Encodes a value of less than 256 bytes. */
    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteWriter value = new ByteWriter().writeOctet(tag);
        if (length > Byte.MAX_VALUE) {
            value.writeOctet(0x81);
        }
        value.writeOctet(length);
        Arrays.stream(parts).forEach(value::writeBytes);
        return value.finish();
    }

    private static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }
}
