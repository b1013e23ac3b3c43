package quarry.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.security.cert.X509Certificate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoginSourceTest {
    private static Authority authority;

    @BeforeAll
    static void createAuthority(@TempDir Path folder) throws Exception {
        authority = Authority.root(folder, "Root");
    }

    /** The expected names are what RabbitMQ 4.2.5 makes of these subjects. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            /C=DE/ST=Bayern/L=Ulm/O=Acme/OU=Ops/CN=app      | CN=app,OU=Ops,O=Acme,L=Ulm,ST=Bayern,C=DE
            /DC=com/DC=example/UID=42/emailAddress=a@b.c    | EMAILADDRESS=a@b.c,UID=42,DC=example,DC=com
            /O=Acme, Inc./CN=#a=b#c;<d>"e"                  | CN=\\#a=b#c\\;\\<d\\>\\"e\\",O=Acme\\, Inc.
            /O=Müller/CN=a~b                                | CN=a\\7Eb,O=M\\C3\\BCller
            /serialNumber=7/GN=Al/SN=Bo/title=Dr/street=Way | 2.5.4.9=Way,TITLE=Dr,SN=Bo,GIVENNAME=Al,SERIALNUMBER=7
            /postalCode=89073/O=Acme+CN=app                 | CN=app+O=Acme,2.5.4.17=89073
            """)
    void aDistinguishedNameIsSpelledAsOnRabbitMq(String subject, String expected) throws Exception {
        assertThat(LoginSource.DISTINGUISHED_NAME.nameIn(
                        authority.client(subject).certificate()))
                .contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            COMMON_NAME | Müller, A.,second
            SAN_DNS     | first.example
            SAN_EMAIL   | app@example.com
            SAN_URI     | spiffe://example/app
            """)
    void otherSourcesGiveTheirTextAsItIs(LoginSource source, String expected) throws Exception {
        String names = "email:app@example.com,DNS:first.example,URI:spiffe://example/app,DNS:second.example";
        X509Certificate certificate = authority
                .client("/CN=Müller, A./O=Acme/CN=second", "subjectAltName=" + names)
                .certificate();
        assertThat(source.nameIn(certificate)).contains(expected);
    }

    @Test
    void aCertificateWithoutThePartNamesNobody() throws Exception {
        X509Certificate certificate = authority.client("/O=Acme,CN=admin").certificate();
        assertThat(LoginSource.COMMON_NAME.nameIn(certificate)).isEmpty();
        assertThat(LoginSource.SAN_DNS.nameIn(certificate)).isEmpty();
    }
}
