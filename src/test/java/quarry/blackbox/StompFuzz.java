package quarry.blackbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static quarry.fuzz.FuzzTarget.texts;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quarry.broker.Broker;
import quarry.broker.SessionFuzz;
import quarry.protocol.Protocol;
import quarry.stomp.Stomp;

/** A part is a frame without its final zero. In it, {@code $ID} stands for the first delivery's id. */
public final class StompFuzz extends SessionFuzz {
    private static final Pattern MESSAGE_ID = Pattern.compile("\nmessage-id:(.*)");

    @Override
    protected Protocol protocol(Broker broker) {
        return new Stomp(broker);
    }

    @Override
    protected byte[] login(int options) {
        String version = (options & NEWER) != 0 ? "1.2" : "1.0";
        return StompSocket.frame("CONNECT", "", "accept-version:" + version, "login:" + USER, "passcode:" + USER)
                .getBytes(UTF_8);
    }

    @Override
    protected boolean isWelcome(String answers) {
        return answers.startsWith("CONNECTED") && answers.contains("\0");
    }

    @Override
    protected byte[] frame(byte[] part) {
        return Arrays.copyOf(part, part.length + 1);
    }

    @Override
    protected byte[] inReply(byte[] part, ByteArrayOutputStream answers) {
        Matcher delivery = MESSAGE_ID.matcher(answers.toString(ISO_8859_1));
        String id = delivery.find() ? delivery.group(1) : "none";
        return new String(part, ISO_8859_1).replace("$ID", id).getBytes(ISO_8859_1);
    }

    @Override
    protected byte[] goodbye() {
        return StompSocket.frame("DISCONNECT", "", "receipt:end").getBytes(UTF_8);
    }

    @Override
    public List<byte[]> seeds() {
        List<byte[]> queue = texts(
                "SUBSCRIBE\nid:1\ndestination:/queue/q\nack:client\nprefetch-count:5\n\n",
                "SEND\ndestination:/queue/q\npersistent:true\npriority:3\nexpiration:60000\ntimestamp:1\nreceipt:1\n"
                        + "content-type:text/plain\namqp-message-id:m\nuser-id:member\na\\cb:c\\n\\\\\n\n" + ECHO,
                "",
                "ACK\nid:$ID\nmessage-id:$ID\n\n",
                "UNSUBSCRIBE\nid:1\n\n");
        List<byte[]> topic = texts(
                "SUBSCRIBE\r\nid:2\r\ndestination:/topic/a.*\r\ndurable:true\r\nauto-delete:false\r\nx-queue-name:n"
                        + "\r\nx-max-length:3\r\nx-message-ttl:5\r\nx-max-priority:2\r\nack:client-individual\r\n\r\n",
                "\nBEGIN\ntransaction:t\n\n",
                "SEND\ndestination:/exchange/amq.topic/a.%62\ntransaction:t\ncontent-length:3\n\na\0b",
                "COMMIT\ntransaction:t\nreceipt:2\n\n",
                "",
                "BEGIN\ntransaction:u\n\n",
                "NACK\nid:$ID\nrequeue:false\ntransaction:u\n\n",
                "ABORT\ntransaction:u\n\n",
                "UNSUBSCRIBE\nid:2\ndurable:true\nx-queue-name:n\n\n");
        List<byte[]> reply = texts(
                "SEND\ndestination:q\nreply-to:/temp-queue/r\ncorrelation-id:c\n\nask",
                "SEND\ndestination:/reply-queue/q\nx-delay:1\n\nanswer",
                "SUBSCRIBE\nid:3\ndestination:/amq/queue/q\nx-priority:1\n\n",
                "");
        List<byte[]> login =
                texts("STOMP\naccept-version:1.1,1.2\nhost:/\nlogin:guest\npasscode:guest\nheart-beat:10,10\n\n", "");
        return List.of(
                session(LOGGED_IN | NEWER, queue),
                session(LOGGED_IN, queue),
                session(LOGGED_IN | NEWER, topic),
                session(LOGGED_IN | NEWER, reply),
                unframed(LOGGED_IN | NEWER, topic),
                session(0, login),
                unframed(0, login));
    }
}
