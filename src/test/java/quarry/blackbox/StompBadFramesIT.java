package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;
import static quarry.blackbox.StompSocket.frame;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import quarry.blackbox.StompSocket.Frame;

/** What a STOMP client is told when it does something wrong. In the tables, a semicolon is a line feed and @ a NUL. */
@BlackBox
@QuarryOnly
class StompBadFramesIT {
    private static final int MAX_BODY_BYTES = 16 << 20;

    private static String wire(String text) {
        return text.replace(';', '\n').replace('@', '\0');
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SEND;destination:/queue/q;;@                          | You must log in
            CONNECT;;@                                            | Missing login
            CONNECT;login:nobody;passcode:guest;;@                | Access refused for user 'nobody'
            CONNECT;login:guest;passcode:guest;host:none;;@       | Virtual host 'none' access denied
            CONNECT;accept-version:2.0;;@                         | Supported versions are 1.0,1.1,1.2
            CONNECT;login:guest;heart-beat:often;;@               | two numbers of milliseconds
            CONNECT;content-length:1025;;                         | longer than 1024 bytes
            GET / HTTP/1.1;                                       | unknown command
            """)
    void aLoginThatFailsEndsTheConnection(String sent, String reason, Http http) throws Exception {
        try (var stomp = new StompSocket(StompSocket.portOf(http))) {
            stomp.write(wire(sent));
            assertThat(stomp.lastWords()).contains(reason);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SEND;no colon;;@                                      | a header has no colon
            SEND;content-length:16777217;;                        | longer than 16777216 bytes
            SEND;content-length:1;;ab@                            | longer than its content-length
            MESSAGE;;@                                            | unexpected MESSAGE frame
            CONNECT;login:guest;passcode:guest;;@                 | unexpected CONNECT frame
            SEND;destination:/exchange/none;;@                    | NOT_FOUND - no exchange 'none'
            SEND;destination:/topic/t;user-id:other;;@            | user_id property set to 'other'
            SEND;destination:/topic/t;expiration:soon;;@          | invalid expiration
            SEND;destination:/queue/q;x-max-length:-1;;@          | invalid arg 'x-max-length'
            SUBSCRIBE;id:1;destination:/amq/queue/none;;@         | NOT_FOUND - no queue 'none'
            SUBSCRIBE;id:1;destination:/topic/t;;@SUBSCRIBE;id:1;destination:/topic/t;;@ | already exists
            """)
    void aFaultEndsOnlyItsOwnConnection(String sent, String reason, Http http) throws Exception {
        int port = StompSocket.portOf(http);
        try (var bystander = StompSocket.connect(port);
                var stomp = StompSocket.connect(port)) {
            stomp.write(wire(sent));
            assertThat(stomp.lastWords()).contains(reason);
            bystander.send("/topic/t", "");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SEND                                                  | Missing destination
            SEND;destination:/queue/a/b                           | Invalid destination
            SEND;destination:/temp-queue/t                        | Invalid destination
            SEND;destination:/elsewhere/t                         | Unknown destination
            SEND;destination:/topic/t;priority:256                | Invalid header
            SEND;destination:/topic/t;persistent:yes              | Invalid header
            SEND;destination:/topic/t;message-id:1                | Invalid header
            SEND;destination:/topic/t;transaction:none            | Bad transaction
            SUBSCRIBE;destination:/topic/t;durable:true           | Missing Header
            SUBSCRIBE;destination:/topic/t;ack:never              | Invalid header
            UNSUBSCRIBE;id:none                                   | No subscription found
            ACK;id:1                                              | Invalid header
            COMMIT                                                | Missing transaction
            """)
    void aFrameWithoutEffectGetsAnErrorForItsReceiptAndTheConnectionGoesOn(String head, String title, Http http)
            throws Exception {
        try (var stomp = StompSocket.connect(StompSocket.portOf(http))) {
            Frame error = stomp.attempt(wire(head));
            assertThat(error.headers()).containsEntry("message", title).containsEntry("receipt-id", "r");
            stomp.send("/topic/t", "");
        }
    }

    @Test
    void theLargestBodyPassesAndOneByteMoreDoesNot(Client client, Http http) throws Exception {
        String queue = client.queue();
        try (var stomp = StompSocket.connect(StompSocket.portOf(http))) {
            stomp.send("/amq/queue/" + queue, "x".repeat(MAX_BODY_BYTES));
            String oversized = frame("SEND", "x".repeat(MAX_BODY_BYTES + 1), "destination:/amq/queue/" + queue);
            stomp.write(oversized.substring(0, oversized.length() - 1));
            assertThat(stomp.lastWords()).contains("longer than " + MAX_BODY_BYTES + " bytes");
        }
        assertThat(client.channel().basicGet(queue, true).getBody()).hasSize(MAX_BODY_BYTES);
        assertThat(client.depth(queue)).isZero();
    }
}
