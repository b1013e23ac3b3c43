package quarry.definitions;

import static quarry.message.BrokerException.preconditionFailed;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import quarry.definitions.Entry.Subject;
import quarry.definitions.Findings.Kind;
import quarry.message.BrokerException;
import quarry.topology.Change;
import quarry.topology.Permission;
import quarry.topology.Schema;

/** Turns the entries of files into changes. It judges each entry on its own; {@link Import} sees if they fit together. */
final class Draft implements Outline {
    /** Bounds the memory of an import whose entries are tiny. */
    private static final int MAX_ENTRIES = 1_000_000;

    /** What an export says about itself, and the keys under which people keep YAML anchors. */
    private static final Pattern PREAMBLE = Pattern.compile(
            "\\w+_version|product_name|rabbitmq_definition_format|original_(cluster|vhost)_name|explanation"
                    + "|description|metadata|\\$schema|(x-|\\.).*");

    /** Global parameters in which RabbitMQ keeps its own state. */
    private static final List<String> FOREIGN_STATE = List.of("internal_cluster_id", "imported_definition_hash_value");

    record Step(Entry entry, List<Change> changes) {}

    private record Original(Entry entry, JsonNode json) {}

    private final Schema<?> schema;
    private final @Nullable String onlyVhost;
    private final Findings findings = new Findings();
    private final Map<Section, List<Step>> steps = new EnumMap<>(Section.class);
    private final Map<Subject, Original> originals = new HashMap<>();
    private @Nullable String file;
    private @Nullable String exportedVhost;
    private int entries;

    private Draft(Schema<?> schema, @Nullable String onlyVhost) {
        this.schema = schema;
        this.onlyVhost = onlyVhost;
    }

    /** With {@code onlyVhost}, everything goes into that vhost, whichever it was exported from. */
    static Draft of(List<Source> sources, @Nullable String onlyVhost, Schema<?> schema) {
        Draft draft = new Draft(schema, onlyVhost);
        int documents = 0;
        for (Source source : sources) {
            documents += draft.read(source);
        }
        if (documents == 0) {
            throw new ImportException("the definitions are empty");
        }
        return draft;
    }

    private int read(Source source) {
        file = source.file();
        try {
            return source.format().read(source.content(), this);
        } catch (SyntaxException e) {
            // What was found in the entries before it may be no more than its symptoms.
            Findings only = new Findings();
            only.add(Kind.ERROR, new Entry(Subject.NONE, file, e.line()), e.reason());
            throw only.refusal();
        }
    }

    /** Gives the user every right in each new vhost, unless the files say what the user may do there. */
    void grantNewVhostsTo(String user) {
        // A user whom only a plugin knows has no stored permissions.
        boolean isStored = schema.accounts().findUser(user) != null;
        for (Step step : steps.getOrDefault(Section.VHOSTS, List.of())) {
            Entry entry = step.entry;
            String vhost = entry.subject().name();
            Subject permission = new Subject(Section.PERMISSIONS, vhost, user);
            if (isStored && schema.findVhost(vhost) == null && !originals.containsKey(permission)) {
                add(
                        Section.PERMISSIONS,
                        new Entry(permission, entry.file(), entry.line()),
                        () -> List.of(new Change.PutPermission(Permission.full(vhost, user))));
            }
        }
    }

    /** In the order of the sections, and within each in that of the files. */
    List<Step> steps() {
        return steps.values().stream().flatMap(List::stream).toList();
    }

    Findings findings() {
        return findings;
    }

    boolean has(Section section) {
        return steps.containsKey(section);
    }

    @Override
    public void value(String key, JsonNode value, int line) {
        boolean isEmpty = value.isNull() || value.isMissingNode() || (value.isObject() && value.isEmpty());
        if (isEmpty || PREAMBLE.matcher(key).matches()) {
            return;
        }
        Entry entry = new Entry(new Subject(key, null, ""), file, line);
        if (key.equals("limits") && onlyVhost != null) {
            add(Section.PARAMETERS, entry, () -> JsonToChange.vhostLimits(onlyVhost, new JsonFields(value)));
        } else if (Section.of(key).isPresent()) {
            findings.add(Kind.ERROR, entry, "expected a list of entries");
        } else {
            findings.add(Kind.UNSUPPORTED, entry, "unknown section");
        }
    }

    @Override
    public void element(String key, JsonNode json, int line) {
        if (++entries > MAX_ENTRIES) {
            throw new SyntaxException(line, "there are more than " + MAX_ENTRIES + " entries");
        }
        Optional<Section> section = Section.of(key);
        if (section.isPresent()) {
            read(section.get(), json, line);
        } else if (!PREAMBLE.matcher(key).matches()) {
            Entry entry = new Entry(new Subject(key, null, Section.text(json, "name")), file, line);
            findings.add(Kind.UNSUPPORTED, entry, "unknown section");
        }
    }

    private void read(Section section, JsonNode json, int line) {
        String vhost = onlyVhost != null && section.isInsideVhost()
                ? onlyVhost
                : json.path("vhost").textValue();
        Entry entry =
                new Entry(new Subject(section, section.hasVhost() ? vhost : null, section.nameOf(json)), file, line);
        String whyIgnored = whyIgnored(section, json);
        if (whyIgnored != null) {
            findings.add(Kind.IGNORED, entry, whyIgnored);
        } else if (onlyVhost != null && !section.isInsideVhost()) {
            findings.add(Kind.UNSUPPORTED, entry, "an import into one vhost cannot change " + section.key());
        } else {
            add(section, entry, () -> changes(section, entry, json));
        }
    }

    private static @Nullable String whyIgnored(Section section, JsonNode json) {
        String name = Section.text(json, section == Section.BINDINGS ? "destination" : "name");
        return switch (section) {
            case GLOBAL_PARAMETERS -> FOREIGN_STATE.contains(name) ? "it belongs to the broker that exported it" : null;
            case EXCHANGES ->
                "".equals(json.path("name").textValue()) || isReserved(name) ? "the name is the broker's own" : null;
            case QUEUES -> isReserved(name) ? "a broker made its name up for one client" : null;
            case BINDINGS ->
                "".equals(json.path("source").textValue()) && name.equals(Section.text(json, "routing_key"))
                        ? "every queue has this binding"
                        : null;
            default -> null;
        };
    }

    static boolean isReserved(String name) {
        return name.startsWith("amq.");
    }

    private void add(Section section, Entry entry, Supplier<List<Change>> reading) {
        try {
            Step step = new Step(entry, reading.get());
            steps.computeIfAbsent(section, unused -> new ArrayList<>()).add(step);
        } catch (BrokerException refusal) {
            findings.add(entry, refusal);
        }
    }

    private List<Change> changes(Section section, Entry entry, JsonNode json) {
        JsonFields fields = new JsonFields(json);
        List<Change> changes = section.read(fields, section.hasVhost() ? vhostOf(fields) : null, schema);
        List<String> unknown = fields.unknown();
        if (!unknown.isEmpty()) {
            throw JsonToChange.unsupported("unknown field '" + String.join("', '", unknown) + "'");
        }
        // The broker itself compares declarations. Anything else would just replace what came before it.
        if (section.compareTo(Section.EXCHANGES) < 0) {
            checkNoContradiction(entry, json);
        }
        return changes;
    }

    private String vhostOf(JsonFields fields) {
        if (onlyVhost == null) {
            return fields.name("vhost");
        }
        fields.findText("vhost").ifPresent(named -> {
            if (exportedVhost != null && !exportedVhost.equals(named)) {
                throw preconditionFailed(
                        "it is from vhost '%s' and earlier entries are from '%s', so they cannot be imported into one"
                                .formatted(named, exportedVhost));
            }
            exportedVhost = named;
        });
        return onlyVhost;
    }

    private void checkNoContradiction(Entry entry, JsonNode json) {
        Original original = originals.putIfAbsent(entry.subject(), new Original(entry, json));
        if (original != null && !original.json.equals(json)) {
            throw preconditionFailed("it is defined differently at " + original.entry.place());
        }
    }
}
