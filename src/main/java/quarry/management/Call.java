package quarry.management;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import quarry.broker.Broker;
import quarry.broker.Reports;
import quarry.broker.Session;
import quarry.definitions.JsonFields;
import quarry.message.ShortString;
import quarry.topology.Change;
import quarry.topology.DeclaredQueue;
import quarry.topology.Directory;
import quarry.topology.Exchange;
import quarry.topology.Schema;
import quarry.topology.User;
import quarry.topology.User.Role;

/** One request by a user who has logged in. It belongs to the event loop that the request arrived on. */
public final class Call {
    private static final String KEY = Call.class.getName();

    private final RoutingContext routing;
    private final Context loop;
    private final Broker broker;
    private final User user;
    private final Query query;
    private @Nullable String vhost;
    private byte[] body = new byte[0];

    Call(RoutingContext routing, Context loop, Broker broker, User user) {
        this.routing = routing;
        this.loop = loop;
        this.broker = broker;
        this.user = user;
        this.query = new Query(routing.queryParams());
    }

    static Call of(RoutingContext routing) {
        return Objects.requireNonNull(routing.get(KEY), "the gate has not seen this request");
    }

    Call attach() {
        routing.put(KEY, this);
        return this;
    }

    Broker broker() {
        return broker;
    }

    Schema<?> schema() {
        return broker.schema();
    }

    Reports reports() {
        return broker.reports();
    }

    // Who calls

    User user() {
        return user;
    }

    void require(Role role) {
        if (!user.has(role)) {
            throw ApiException.notAuthorised(
                    "Not " + (user.has(Role.MANAGEMENT) ? role : Role.MANAGEMENT).tag() + " user");
        }
    }

    void requireUnlessOwn(String owner, Role role) {
        if (!user.name().equals(owner)) {
            require(role);
        }
    }

    /** Whether the caller may see another user's connections, channels and limits. */
    boolean oversees(String otherUser) {
        return user.has(Role.MONITORING) || user.name().equals(otherUser);
    }

    boolean reaches(String vhostName, Reach reach) {
        return reach.admitsOutsider(user) || schema().accounts().permissionOf(user, vhostName) != null;
    }

    void enterVhost(String name, Reach reach) {
        if (reach != Reach.UNCHECKED && schema().findVhost(name) == null) {
            throw ApiException.notFound();
        }
        if (!reaches(name, reach)) {
            throw ApiException.notAuthorised("User not authorised to access virtual host");
        }
        vhost = name;
    }

    // What is asked

    /** The path's {@code {vhost}}. */
    String vhost() {
        return Objects.requireNonNull(vhost, "the path has no {vhost}");
    }

    @Nullable
    String vhostIfAny() {
        return vhost;
    }

    Directory<?> directory() {
        return schema().vhost(vhost());
    }

    /** The vhost in the path or, without one, all that the caller reaches. Sorted by name. */
    List<Directory<?>> vhosts(Reach reach) {
        return vhost != null
                ? List.of(directory())
                : schema().vhosts().stream()
                        .filter(each -> reaches(each.name(), reach))
                        .<Directory<?>>map(each -> each)
                        .toList();
    }

    /** Answers 404 if the vhost has no such queue. */
    DeclaredQueue<?> queue(String name) {
        DeclaredQueue<?> queue = directory().findQueue(RequestPath.shortName(name));
        return ApiException.found(queue != null && queue.isListed() ? queue : null);
    }

    /** Takes the name as a path has it, and answers 404 if the vhost has no such exchange. */
    Exchange<?> exchange(String segment) {
        return ApiException.found(directory().findExchange(ShortString.of(RequestPath.exchange(segment))));
    }

    Query query() {
        return query;
    }

    @Nullable
    String header(String name) {
        return routing.request().getHeader(name);
    }

    void setBody(byte[] read) {
        body = read;
    }

    byte[] body() {
        return body;
    }

    /** Parses the body, which must be a JSON object or empty. */
    JsonFields fields() {
        return new JsonFields(Json.parse(body));
    }

    // Doing it

    Future<Change.Effect> change(Change change) {
        return broker.change(change, user.name());
    }

    /** Runs a plain {@link Errand}. */
    <T> Future<T> errand(Function<Session, Future<T>> work) {
        return new Errand(this).run(work);
    }

    /** Runs on a worker thread, and completes on this request's loop. */
    <T> Future<T> offLoop(Callable<T> work) {
        return loop.executeBlocking(work, false);
    }

    // Answering

    Columns columns() {
        return Columns.parse(query.text("columns"));
    }

    /** 200, with the {@code columns} that were asked for. */
    Response answer(JsonNode json) {
        return Answers.json(200, columns().select(json));
    }

    /** Writes the answer itself, so the route goes on to return a {@code CompletionStage<Void>}. */
    Future<Download.Ending> stream(String contentType, Supplier<Future<Download.Piece>> pieces) {
        return new Download(loop, routing.response(), contentType, pieces).start();
    }

    /** Makes a change, and answers 201 if it created something and 204 otherwise. */
    CompletionStage<Response> put(Change change) {
        return change(change)
                .map(effect -> Answers.put(effect != Change.Effect.CREATED))
                .toCompletionStage();
    }

    /** Makes a change, and answers 404 if there was nothing to delete and 204 otherwise. */
    CompletionStage<Response> delete(Change change) {
        return change(change)
                .map(effect -> {
                    if (effect == Change.Effect.ABSENT) {
                        throw ApiException.notFound();
                    }
                    return Answers.done();
                })
                .toCompletionStage();
    }
}
