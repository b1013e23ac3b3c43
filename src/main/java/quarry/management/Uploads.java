package quarry.management;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.multipart.DefaultHttpDataFactory;
import io.netty.handler.codec.http.multipart.FileUpload;
import io.netty.handler.codec.http.multipart.HttpData;
import io.netty.handler.codec.http.multipart.HttpPostMultipartRequestDecoder;
import io.netty.handler.codec.http.multipart.HttpPostRequestDecoder;
import io.netty.handler.codec.http.multipart.HttpPostRequestDecoder.EndOfDataDecoderException;
import io.netty.handler.codec.http.multipart.InterfaceHttpData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import quarry.definitions.Format;
import quarry.definitions.Source;

/** Finds the files of definitions in a request's body. */
final class Uploads {
    /** More than a folder of definitions is likely to have. */
    private static final int MAX_FORM_PARTS = 10_000;

    private Uploads() {}

    static List<Source> read(@Nullable String contentType, byte[] body) {
        String type = contentType == null ? "application/json" : contentType;
        return switch (type.replaceFirst(";.*", "").strip().toLowerCase(Locale.ROOT)) {
            case "application/json" -> List.of(new Source(null, Format.JSON, body));
            case "application/yaml", "application/x-yaml", "text/yaml", "text/x-yaml" ->
                List.of(new Source(null, Format.YAML, body));
            case "multipart/form-data" -> filesOfForm(type, body);
            default ->
                throw new ApiException(
                        415,
                        "unsupported_media_type",
                        "the Content-Type must be application/json, application/yaml or multipart/form-data");
        };
    }

    /** In memory, since the files hold passwords. */
    private static List<Source> filesOfForm(String contentType, byte[] body) {
        var request = new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, "/");
        request.headers().set("Content-Type", contentType);
        try {
            if (!HttpPostRequestDecoder.isMultipart(request)) {
                throw ApiException.badRequest("the form's Content-Type names no boundary");
            }
            var form = new HttpPostMultipartRequestDecoder(
                    new DefaultHttpDataFactory(false), request, UTF_8, MAX_FORM_PARTS, -1);
            try {
                form.offer(new DefaultHttpContent(Unpooled.wrappedBuffer(body)));
                return filesOf(form.offer(LastHttpContent.EMPTY_LAST_CONTENT));
            } finally {
                // Netty releases only the parts that it has finished.
                InterfaceHttpData unfinished = form.currentPartialHttpData();
                form.destroy();
                if (unfinished != null && unfinished.refCnt() > 0) {
                    unfinished.release();
                }
            }
        } catch (ApiException refusal) {
            throw refusal;
        } catch (RuntimeException e) {
            // Netty meets many a malformed header with whatever its string handling throws.
            throw ApiException.badRequest("the body is not a valid form of up to " + MAX_FORM_PARTS + " parts");
        }
    }

    private static List<Source> filesOf(HttpPostMultipartRequestDecoder form) {
        if (!isComplete(form)) {
            throw ApiException.badRequest("the form is cut short");
        }
        List<Source> files = new ArrayList<>();
        for (InterfaceHttpData part : form.getBodyHttpDatas()) {
            if (part.getName().equals("file") && part instanceof HttpData data) {
                String name = part instanceof FileUpload upload ? upload.getFilename() : "file";
                try {
                    files.add(Source.named(name, data.get()));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }
        if (files.isEmpty()) {
            throw ApiException.badRequest("the form has no part named 'file'");
        }
        return files;
    }

    /** Netty tells of the closing boundary only by an exception, once all parts have been taken. */
    private static boolean isComplete(HttpPostMultipartRequestDecoder form) {
        try {
            while (form.hasNext()) {
                form.next();
            }
            return false;
        } catch (EndOfDataDecoderException closed) {
            return true;
        }
    }
}
