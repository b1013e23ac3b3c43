package quarry.ctl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;

/** Parses an input's parts as a verb and its words, and its last part as JSON. No verb is run, and no file is opened. */
public final class CtlFuzz implements FuzzTarget {
    private static final Refusals REFUSALS = Refusals.of(Failure.class);

    private final Catalog catalog = new Catalog(CommandSpec.create());
    private final Terminal terminal = new Terminal(Map.of(), null, null, null, false);

    @Override
    public List<byte[]> seeds() {
        return FuzzTarget.texts(
                "list_queues~~-p~~/~~--formatter=json~~-t~~5~~name~~messages",
                "add_user~~--url~~https://u%2B:p%3A@[::1]:1/a/api/~~--~~ü~~-secret",
                "set_policy~~--priority~~-1~~p~~..~~{\"a\":[1,-2.5e3,\"\\u00e9\",null,true],\"b\":{}}",
                "import_definitions~~--format~~yaml~~\uFEFF {a.yml",
                "1e9999999999",
                "[".repeat(1000) + "]".repeat(1000));
    }

    @Override
    public void accept(byte[] input) throws Exception {
        List<String> words = FuzzTarget.parts(input).stream()
                .map(part -> new String(part, UTF_8))
                .toList();
        String last = words.get(words.size() - 1);
        // A verb sends what it was given as a field of its request.
        Json.parse(last)
                .map(value -> Json.write(Json.object().set("value", value)))
                .ifPresent(CtlFuzz::reread);
        assertThat(Notation.ofFile(last).orElseGet(() -> Notation.ofContent(input)))
                .isNotNull();
        REFUSALS.run(() -> {
            CommandSpec command = catalog.find(words.get(0)).command();
            Arguments arguments = Syntax.parse(command, words.subList(1, words.size()));
            for (var operand : command.positionalParameters()) {
                REFUSALS.run(() -> arguments.number(operand.paramLabel(), 0));
                REFUSALS.run(() -> arguments.jsonObject(operand.paramLabel()));
            }
            buildRequest(new Call(arguments, terminal), last);
        });
    }

    private static void reread(String json) {
        Json.parse(json).ifPresent(again -> assertThat(Json.write(again)).isEqualTo(json));
    }

    private static void buildRequest(Call call, String name) {
        assertThat(call.timeout(Call.DEFAULT_TIMEOUT).toMillis()).isPositive();
        Endpoint endpoint = new Endpoint(call.arguments, call.terminal);
        String password = call.arguments.has("--password-file") ? "" : endpoint.password();
        Route route = call.route("queues/{vhost}").named("queue", name);
        HttpRequest unsent = HttpRequest.newBuilder(URI.create(endpoint.address() + "/api" + route.path()))
                .header("Authorization", Endpoint.authorization(endpoint.user(), password))
                .build();
        assertThat(unsent.uri().getPath()).endsWith("/api/queues/" + call.vhost() + "/" + name);
        assertThat(unsent.uri().getUserInfo()).isNull();
    }
}
