package quarry.management;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.netty.handler.codec.http.QueryStringEncoder;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import quarry.fuzz.FuzzTarget;
import quarry.message.BrokerException;

/** Asks a server on loopback for a list. Each part is a parameter of the query. */
public final class ListingFuzz implements FuzzTarget {
    private static final List<ObjectNode> ITEMS = Stream.of(
                    "{\"name\":\"a\",\"n\":1,\"stats\":{\"rate\":0.5},\"list\":[{\"x\":1},2]}",
                    "{\"name\":\"É\",\"n\":\"text\",\"stats\":null}",
                    "{\"name\":\"\"}")
            .map(item -> (ObjectNode) Json.parse(item.getBytes(UTF_8)))
            .toList();

    private static final ObjectMapper JSON = new ObjectMapper();

    private int port;

    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts(
                "page=1~~page_size=2~~sort=stats.rate~~sort_reverse=true",
                "name=^[aé]~~use_regex=true~~name_in=name,list.0.x",
                "columns=name, stats.rate,list.x~~name=a");
    }

    @Override
    public void start() {
        Vertx vertx = Vertx.vertx();
        Router router = Router.router(vertx);
        router.route().handler(ListingFuzz::answer);
        port = vertx.createHttpServer(new HttpServerOptions().setMaxInitialLineLength(1 << 20))
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    private static void answer(RoutingContext routing) {
        var call = new Call(routing, Vertx.currentContext(), null, null);
        Future.fromCompletionStage(Listing.ofObjects(call, "name").answer(() -> ITEMS))
                .onFailure(failure -> {
                    if (!(failure instanceof ApiException || failure instanceof BrokerException)) {
                        Logger.getLogger(ListingFuzz.class).error("a list failed", failure);
                    }
                    routing.response().setStatusCode(400).end();
                });
    }

    @Override
    public void accept(byte[] input) throws IOException {
        var uri = new QueryStringEncoder("http://127.0.0.1:" + port + "/");
        for (byte[] part : FuzzTarget.parts(input)) {
            String[] sides = new String(part, UTF_8).split("=", 2);
            uri.addParam(sides[0], sides[sides.length - 1]);
        }
        var request = (HttpURLConnection) URI.create(uri.toString()).toURL().openConnection();
        if (request.getResponseCode() != 400) {
            String list = new String(request.getInputStream().readAllBytes(), UTF_8);
            assertThat(JSON.readTree(list).isContainerNode()).isTrue();
        }
    }
}
