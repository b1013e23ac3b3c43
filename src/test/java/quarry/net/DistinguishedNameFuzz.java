package quarry.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import quarry.fuzz.FuzzTarget;

/** An input is a name in DER, as a certificate has it. Every name that the JDK takes must have a spelling. */
public final class DistinguishedNameFuzz implements FuzzTarget {
    @Override
    public List<byte[]> seeds() {
        return Stream.of(
                        "CN=a\\,b+OU=\\#é,O=\\ x\\ ", "EMAILADDRESS=a@b,STREET=s,DC=c", "2.5.4.17=#1e020041,CN=#140141")
                .map(name -> new X500Principal(name).getEncoded())
                .toList();
    }

    @Override
    public void accept(byte[] input) {
        X500Principal principal;
        try {
            principal = new X500Principal(input);
        } catch (IllegalArgumentException refused) {
            return;
        }
        DistinguishedName name = DistinguishedName.of(principal);
        assertThat(name.toString()).matches("[ -~]*");
        if (!name.commonName().isEmpty()) {
            assertThat(name.toString()).contains("CN=");
        }
    }
}
