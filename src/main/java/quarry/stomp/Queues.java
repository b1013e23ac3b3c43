package quarry.stomp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quarry.broker.Declarations;
import quarry.broker.Names;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.message.ShortString;
import quarry.stomp.Destination.Kind;
import quarry.stomp.wire.Frame;
import quarry.stomp.wire.Header;
import quarry.topology.BindingDefinition;
import quarry.topology.Durability;
import quarry.topology.Lifetime;
import quarry.topology.QueueDefinition;
import quarry.topology.QueueDefinition.Ownership;

/** Declares the queues that stand behind one client's destinations. */
final class Queues {
    private static final String SUBSCRIPTION_PREFIX = "stomp-subscription-";
    private static final int MIN_REMEMBERED = 64;

    private final Declarations declarations;

    /** Only the first frame for a queue has to give its arguments. */
    private final Set<ShortString> declared = new HashSet<>(0);

    private int pruneAtSize = MIN_REMEMBERED;

    Queues(Declarations declarations) {
        this.declarations = declarations;
    }

    /** A queue that has been deleted is declared again, or what is sent to it would be lost. */
    boolean mustDeclare(Destination destination) {
        return destination.kind() == Kind.QUEUE
                && !(declared.contains(destination.key()) && declarations.hasQueue(destination.key()));
    }

    Future<String> declare(Destination queue, Frame frame) {
        boolean durable = Options.durable(frame, true);
        return declare(queue.key().toString(), frame, durable, !durable, !durable)
                .onSuccess(name -> remember(queue.key()));
    }

    private void remember(ShortString name) {
        if (declared.size() >= pruneAtSize) {
            declared.removeIf(old -> !declarations.hasQueue(old));
            pruneAtSize = MIN_REMEMBERED + declared.size() * 2;
        }
        declared.add(name);
    }

    /** Gives the name of the queue that a SUBSCRIBE consumes from, once it exists. */
    Future<String> prepareFor(Destination source, Frame frame) {
        if (mustDeclare(source)) {
            return declare(source, frame);
        }
        if (source.exchange().length() == 0) {
            return Future.succeededFuture(source.key().toString());
        }
        // A queue must not be left behind for want of an exchange.
        declarations.checkExchangeExists(source.exchange().toString());
        boolean durable = Options.durable(frame, false);
        String lasting = lastingName(source, frame);
        boolean exclusive = source.kind() == Kind.EXCHANGE || lasting == null;
        return declare(lasting == null ? Names.unique(SUBSCRIPTION_PREFIX) : lasting, frame, durable, true, exclusive)
                .compose(name -> declarations
                        .bind(new BindingDefinition(
                                source.exchange().toString(),
                                BindingDefinition.Target.QUEUE,
                                name,
                                source.key(),
                                FieldTable.EMPTY))
                        .map(name));
    }

    /** The last two are defaults, for where the frame says nothing. */
    private Future<String> declare(String name, Frame frame, boolean durable, boolean autoDelete, boolean exclusive) {
        return declare(new QueueDefinition(
                name,
                durable ? Durability.DURABLE : Durability.TRANSIENT,
                Options.flag(frame, Header.AUTO_DELETE, autoDelete) ? Lifetime.AUTO_DELETE : Lifetime.UNTIL_DELETED,
                Options.flag(frame, Header.EXCLUSIVE, exclusive) ? Ownership.EXCLUSIVE : Ownership.SHARED,
                Options.queueArguments(frame)));
    }

    Future<String> declareForReplies() {
        return declare(new QueueDefinition(
                "", Durability.TRANSIENT, Lifetime.AUTO_DELETE, Ownership.EXCLUSIVE, FieldTable.EMPTY));
    }

    private Future<String> declare(QueueDefinition definition) {
        return declarations.declareQueue(definition).map(Declarations.QueueSummary::name);
    }

    /** The queue that an UNSUBSCRIBE asks to delete, if any. */
    static @Nullable String doomedBy(Frame frame, Destination source) {
        return source.kind() == Kind.TOPIC && Options.durable(frame, false) ? lastingName(source, frame) : null;
    }

    Future<Void> delete(String name) {
        return declarations.deleteQueue(name, Set.of()).mapEmpty();
    }

    /** The name by which a later subscription finds the same queue, if it is meant to. */
    private static @Nullable String lastingName(Destination source, Frame frame) {
        String given = frame.text(Header.X_QUEUE_NAME);
        if (given != null || !Options.durable(frame, false)) {
            return given;
        }
        String id = frame.text(Header.ID);
        if (id == null) {
            throw new Complaint("Missing Header", "Header 'id' is required for durable subscriptions");
        }
        return durableName(source.key().toBytes(), id.getBytes(UTF_8));
    }

    /**
     * RabbitMQ's name, so that a client finds its queue among imported definitions: the MD5 of the Erlang term
     * <code>{Key, Id}</code>.
     */
    private static String durableName(byte[] key, byte[] id) {
        int version = 131;
        int smallTuple = 104;
        ByteWriter term =
                new ByteWriter().writeOctet(version).writeOctet(smallTuple).writeOctet(2);
        writeErlangString(term, key);
        writeErlangString(term, id);
        try {
            byte[] digest = MessageDigest.getInstance("MD5").digest(term.finish());
            return SUBSCRIPTION_PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(digest);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every Java runtime has MD5", e);
        }
    }

    private static void writeErlangString(ByteWriter term, byte[] text) {
        int nil = 106;
        int string = 107;
        if (text.length == 0) {
            term.writeOctet(nil);
        } else {
            term.writeOctet(string).writeShort(text.length).writeBytes(text);
        }
    }
}
