package quarry.management;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.QueryStringEncoder;
import io.vertx.core.MultiMap;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import quarry.message.ShortString;

/**
 * A path's segments, each of which is a name and nothing else. Left to itself, the framework would drop empty segments,
 * resolve dots and cut names at a semicolon, and so delete the queue {@code a} when it is asked to delete {@code a;b}.
 */
final class RequestPath {
    /** What the default exchange is called in a path. */
    static final String DEFAULT_EXCHANGE = "amq.default";

    private static final Pattern NAMELESS_EXCHANGE = Pattern.compile("^(/api/(?:exchanges/[^/]+|bindings/[^/]+/e))//");

    private final List<String> segments = new ArrayList<>();

    RequestPath(String asSent) {
        String path = NAMELESS_EXCHANGE.matcher(asSent).replaceFirst("$1/" + DEFAULT_EXCHANGE + "/");
        for (String segment : path.substring(1).replaceFirst("/$", "").split("/", -1)) {
            if (segment.isEmpty()) {
                throw ApiException.notFound();
            }
            segments.add(decode(segment));
        }
    }

    static boolean isOfApi(String asSent) {
        return asSent.equals("/api") || asSent.startsWith("/api/");
    }

    /** The address to route by. Quarkus decodes it once before it routes, and each parameter again. */
    URI forRouting(MultiMap query) {
        var uri = new QueryStringEncoder(segments.stream()
                .map(segment -> encode(segment).replace("%", "%25"))
                .collect(Collectors.joining("/", "/", "")));
        query.forEach(parameter -> uri.addParam(parameter.getKey(), parameter.getValue()));
        return URI.create(uri.toString());
    }

    static String encode(String name) {
        return URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }

    /** The exchange that a segment names. */
    static String exchange(String segment) {
        return segment.equals(DEFAULT_EXCHANGE) ? "" : shortName(segment);
    }

    /** Refuses a name that AMQP could not carry. */
    static String shortName(String segment) {
        if (segment.getBytes(UTF_8).length > ShortString.MAX_BYTES) {
            throw ApiException.badRequest("a name in the path is longer than " + ShortString.MAX_BYTES + " bytes");
        }
        return segment;
    }

    /** The request line arrives as one character for each byte, whether or not those are escaped. */
    private static String decode(String segment) {
        try {
            byte[] bytes =
                    URLDecoder.decode(segment.replace("+", "%2B"), ISO_8859_1).getBytes(ISO_8859_1);
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (IllegalArgumentException | CharacterCodingException e) {
            throw ApiException.badRequest("the path is not percent-encoded UTF-8");
        }
    }
}
