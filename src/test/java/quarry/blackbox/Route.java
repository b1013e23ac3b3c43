package quarry.blackbox;

import com.tngtech.archunit.core.domain.JavaMethod;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A method and a path of the HTTP API, such as {@code GET queues/{vhost}}. */
record Route(String method, String path) {
    /** Found in the broker's classes, so that none can be forgotten. */
    static final List<Route> ALL = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("quarry").stream()
                    .flatMap(type -> type.getMethods().stream())
                    .filter(method -> method.isMetaAnnotatedWith(HttpMethod.class))
                    .map(JavaMethod::reflect)
                    .map(Route::of)
                    .sorted(Comparator.comparing(Route::path).thenComparing(Route::method))
                    .toList();

    private static Route of(Method handler) {
        String method = Stream.of(handler.getAnnotations())
                .flatMap(annotation ->
                        Stream.ofNullable(annotation.annotationType().getAnnotation(HttpMethod.class)))
                .findAny()
                .orElseThrow()
                .value();
        String path = handler.getDeclaringClass().getAnnotation(Path.class).value() + "/"
                + handler.getAnnotation(Path.class).value();
        return new Route(method, path.replaceFirst("^/api/", ""));
    }

    @Override
    public String toString() {
        return method + " " + path;
    }
}
