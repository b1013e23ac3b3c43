package quarry.amqp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import quarry.message.BrokerException;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.ReplyCode;

/** A client's login, from its SASL response. */
final class Credentials {
    static final String MECHANISMS = "PLAIN AMQPLAIN";

    final String user;
    final byte[] password;

    private Credentials(byte[] user, byte[] password) {
        this.user = new String(user, UTF_8);
        this.password = password;
    }

    static Credentials read(String mechanism, byte[] response) {
        return switch (mechanism) {
            case "PLAIN" -> readPlain(response);
            case "AMQPLAIN" -> readTable(FieldTable.parse(response));
            default ->
                throw new BrokerException(
                        ReplyCode.COMMAND_INVALID, "unknown authentication mechanism '" + mechanism + "'");
        };
    }

    /** An identity to act as, which is ignored, the user and the password, separated by NUL. */
    private static Credentials readPlain(byte[] response) {
        String[] parts = new String(response, ISO_8859_1).split("\0", -1);
        if (parts.length != 3) {
            throw new BrokerException(ReplyCode.SYNTAX_ERROR, "the PLAIN response is malformed");
        }
        return new Credentials(parts[1].getBytes(ISO_8859_1), parts[2].getBytes(ISO_8859_1));
    }

    private static Credentials readTable(FieldTable response) {
        FieldValue user = response.get("LOGIN");
        FieldValue password = response.get("PASSWORD");
        if (user == null || password == null) {
            throw new BrokerException(ReplyCode.SYNTAX_ERROR, "the AMQPLAIN response lacks LOGIN or PASSWORD");
        }
        return new Credentials(user.asBytes(), password.asBytes());
    }
}
