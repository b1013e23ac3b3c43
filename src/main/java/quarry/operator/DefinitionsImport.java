package quarry.operator;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import quarry.ctl.Api;
import quarry.ctl.Route;
import quarry.operator.crd.Entry;

/**
 * Declares entries in one request, however many they are. The broker orders them, passes over what it already has, and
 * names the line of each that it refuses, so one import both applies changes and repairs drift.
 */
final class DefinitionsImport {
    private static final Route ROUTE = Route.ROOT.then("definitions").query("skip_unsupported", true);
    private static final Pattern EARLIER_ENTRY = Pattern.compile("(?<=^it is defined differently )at line (\\d+)$");

    private final Function<Entry, String> origin;
    private final IdentityHashMap<Entry, String> refusals = new IdentityHashMap<>();
    private final Map<Integer, Entry> byLine = new HashMap<>();

    /**
     * @param refusals the broker's reasons
     * @param changes what it has created or updated
     */
    record Result(IdentityHashMap<Entry, String> refusals, JsonNode changes) {}

    private DefinitionsImport(Function<Entry, String> origin) {
        this.origin = origin;
    }

    /** Of two entries that contradict each other, the first wins, and the other's reason names its origin. */
    static Result run(Api broker, List<Entry> entries, Function<Entry, String> origin) {
        return new DefinitionsImport(origin).run(broker, entries);
    }

    /** One error refuses a whole import, so it is repeated without the entries at fault. */
    private Result run(Api broker, List<Entry> entries) {
        while (true) {
            String text = write(entries.stream().filter(entry -> !refusals.containsKey(entry)));
            Api.Answer answer = broker.send(ROUTE, "POST", Api.JSON, BodyPublishers.ofString(text));
            int refusedBefore = refusals.size();
            Stream.of("errors", "unsupported", "ignored")
                    .flatMap(findings -> answer.body().path(findings).valueStream())
                    .forEach(this::refuse);
            if (answer.status() != 400 || refusals.size() == refusedBefore) {
                return new Result(refusals, answer.json().path("changes"));
            }
        }
    }

    private void refuse(JsonNode finding) {
        Entry entry = byLine.get(finding.path("line").asInt());
        if (entry != null) {
            refusals.put(
                    entry,
                    EARLIER_ENTRY
                            .matcher(finding.path("reason").asText())
                            .replaceFirst(line -> Matcher.quoteReplacement("by "
                                    + origin.apply(
                                            Objects.requireNonNull(byLine.get(Integer.valueOf(line.group(1))))))));
        }
    }

    /** Puts each entry on a line of its own. */
    private String write(Stream<Entry> entries) {
        byLine.clear();
        List<String> lines = new ArrayList<>(List.of("{"));
        entries.collect(Collectors.groupingBy(Entry::section)).forEach((section, members) -> {
            lines.add((lines.size() == 1 ? "" : ",") + "\"" + section + "\": [");
            String separator = "";
            for (Entry entry : members) {
                lines.add(separator + entry.json());
                byLine.put(lines.size(), entry);
                separator = ",";
            }
            lines.add("]");
        });
        return String.join("\n", lines) + "}";
    }
}
