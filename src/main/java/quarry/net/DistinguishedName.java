package quarry.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.naming.ldap.Rdn;
import javax.security.auth.x500.X500Principal;

/** A certificate's subject or issuer, spelled as RabbitMQ spells it, because users are named after that spelling. */
final class DistinguishedName {
    private static final Pattern ATTRIBUTE = Pattern.compile("(?s)([^=]+)=((?:[^,+\\\\]++|\\\\.)*+)([,+]?)");

    /** Those that RabbitMQ has a keyword for and RFC 2253 has not. */
    private static final Map<String, String> KEYWORDS = Map.of(
            "1.2.840.113549.1.9.1", "EMAILADDRESS",
            "2.5.4.4", "SN",
            "2.5.4.5", "SERIALNUMBER",
            "2.5.4.12", "TITLE",
            "2.5.4.42", "GIVENNAME",
            "2.5.4.43", "INITIALS",
            "2.5.4.44", "GENERATIONQUALIFIER",
            "2.5.4.65", "PSEUDONYM");

    private static final int DER_TELETEX_STRING = 0x14;
    private static final int DER_BMP_STRING = 0x1E;

    private record Attribute(String type, String value, String separator) {}

    private final List<Attribute> attributes;

    private DistinguishedName(List<Attribute> attributes) {
        this.attributes = attributes;
    }

    static DistinguishedName of(X500Principal name) {
        return new DistinguishedName(ATTRIBUTE
                .matcher(name.getName(X500Principal.RFC2253, KEYWORDS))
                .results()
                .map(match -> new Attribute(
                        typeOf(match.group(1)), textOf(Rdn.unescapeValue(match.group(2))), match.group(3)))
                .toList());
    }

    /** The one keyword of RFC 2253 that RabbitMQ does not use. */
    private static String typeOf(String keyword) {
        return keyword.equals("STREET") ? "2.5.4.9" : keyword;
    }

    /** The JDK leaves the value of an attribute that has no keyword in DER: a tag, a length and the text. */
    private static String textOf(Object value) {
        if (!(value instanceof byte[] der)) {
            return value.toString();
        }
        int start = 2 + (der[1] < 0 ? der[1] & 0x7F : 0);
        Charset charset = switch (der[0]) {
            case DER_TELETEX_STRING -> ISO_8859_1;
            case DER_BMP_STRING -> UTF_16BE;
            default -> UTF_8;
        };
        return new String(der, start, der.length - start, charset);
    }

    /** All of them, in the certificate's order and separated by commas. Empty if there is none. */
    String commonName() {
        return attributes.stream()
                .filter(attribute -> attribute.type().equals("CN"))
                .map(Attribute::value)
                .reduce((later, earlier) -> earlier + "," + later)
                .orElse("");
    }

    /** Printable ASCII only. */
    @Override
    public String toString() {
        return attributes.stream()
                .map(attribute -> attribute.type() + "=" + escape(attribute.value()) + attribute.separator())
                .collect(Collectors.joining());
    }

    private static String escape(String value) {
        byte[] bytes = value.getBytes(UTF_8);
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < bytes.length; i++) {
            char c = (char) (bytes[i] & 0xFF);
            if (c < ' ' || c >= '~') {
                escaped.append("\\%02X".formatted((int) c));
                continue;
            }
            boolean specialAtAnEnd = (i == 0 && (c == ' ' || c == '#')) || (i == bytes.length - 1 && c == ' ');
            escaped.append(specialAtAnEnd || "\"+,;<>\\".indexOf(c) >= 0 ? "\\" : "")
                    .append(c);
        }
        return escaped.toString();
    }
}
