package quarry.definitions;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import quarry.definitions.Entry.Subject;
import quarry.definitions.Findings.Finding;
import quarry.definitions.Findings.Kind;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;
import quarry.topology.BindingDefinition;
import quarry.topology.Change;
import quarry.topology.Change.Effect;
import quarry.topology.Rehearsal;
import quarry.topology.Schema;

/**
 * Definitions that have been read and tried on a copy of the broker's. Nothing changes until the caller applies
 * {@link #changes()}. An import adds and updates; it never deletes.
 */
public final class Import {
    private record Difference(Subject subject, Effect effect) {}

    private final Findings findings;
    private final List<Change> changes = new ArrayList<>();
    private final List<Difference> differences = new ArrayList<>();
    private int unchanged;

    private Import(Findings findings) {
        this.findings = findings;
    }

    /**
     * As on RabbitMQ, the importing user is let into the vhosts that are created.
     *
     * @throws ImportException if an entry is wrong. Those that are only unsupported are left out and reported
     */
    public static Import intoBroker(List<Source> sources, String user, Schema<?> schema) {
        Draft draft = Draft.of(sources, null, schema);
        draft.grantNewVhostsTo(user);
        return prepare(draft, List.of(), schema);
    }

    /** Like {@link #intoBroker}, but it changes nothing outside one vhost, and nothing about users. */
    public static Import intoVhost(List<Source> sources, String vhost, Schema<?> schema) {
        return prepare(Draft.of(sources, vhost, schema), List.of(), schema);
    }

    /** The entries may depend on the changes that come {@code first}. */
    static Import prepare(Draft draft, List<Change> first, Schema<?> schema) {
        Import result = new Import(draft.findings());
        Rehearsal rehearsal = new Rehearsal(schema);
        first.forEach(rehearsal::apply);
        result.changes.addAll(first);
        draft.steps().forEach(step -> result.rehearse(step, rehearsal));
        result.findings.refuseIfAny(Kind.ERROR);
        return result;
    }

    private void rehearse(Draft.Step step, Rehearsal rehearsal) {
        List<Effect> effects = new ArrayList<>(1);
        for (Change change : step.changes()) {
            try {
                effects.add(rehearsal.apply(change));
            } catch (BrokerException refusal) {
                refused(step.entry(), change, refusal);
                return;
            }
        }
        if (effects.stream().allMatch(effect -> effect == Effect.UNCHANGED || effect == Effect.ABSENT)) {
            unchanged++;
        } else {
            changes.addAll(step.changes());
            differences.add(new Difference(step.entry().subject(), effects.get(0)));
        }
    }

    /** An entry that fails only for want of one that is left out shares its fate. */
    private void refused(Entry entry, Change change, BrokerException refusal) {
        if (refusal.code() != ReplyCode.NOT_FOUND) {
            findings.add(entry, refusal);
            return;
        }
        Finding cause = needs(entry.subject(), change)
                .map(findings::about)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        if (cause == null) {
            findings.add(isForeignBuiltIn(change) ? Kind.UNSUPPORTED : Kind.ERROR, entry, refusal.reason());
        } else if (cause.kind() != Kind.ERROR) {
            findings.add(cause.kind(), entry, "it needs " + cause.entry().subject() + ", which is left out");
        }
    }

    /** What else the change cannot do without. Exchanges that were left out as the broker's own may well exist. */
    private static Stream<Subject> needs(Subject subject, Change change) {
        String vhost = subject.vhost();
        Stream<Subject> inVhost = Stream.empty();
        if (change instanceof Change.Bind bind) {
            BindingDefinition binding = bind.binding();
            Section target = binding.target() == BindingDefinition.Target.QUEUE ? Section.QUEUES : Section.EXCHANGES;
            inVhost = Stream.of(
                            new Subject(target, vhost, binding.destination()),
                            new Subject(Section.EXCHANGES, vhost, binding.source()))
                    .filter(end -> end.section().equals(Section.QUEUES.key()) || !Draft.isReserved(end.name()));
        } else if (change instanceof Change.PutPermission put) {
            inVhost =
                    Stream.of(new Subject(Section.USERS, null, put.permission().user()));
        } else if (change instanceof Change.PutTopicPermission put) {
            inVhost =
                    Stream.of(new Subject(Section.USERS, null, put.permission().user()));
        }
        return Stream.concat(Stream.ofNullable(vhost).map(name -> new Subject(Section.VHOSTS, null, name)), inVhost);
    }

    /** RabbitMQ has built-in exchanges that Quarry lacks, and exports the bindings from them. */
    private static boolean isForeignBuiltIn(Change change) {
        return change instanceof Change.Bind bind && bind.binding().source().equals("amq.rabbitmq.log");
    }

    /** Throws an {@link ImportException} if anything was left out because Quarry does not run it. */
    public Import requireAllSupported() {
        findings.refuseIfAny(Kind.UNSUPPORTED);
        return this;
    }

    /** Only those that make a difference, to be applied together. */
    public List<Change> changes() {
        return changes;
    }

    /** For the log, as in {@code 3 created, 1 updated, 20 unchanged, 0 left out}. */
    public String summary() {
        long created = differences.stream()
                .filter(difference -> difference.effect == Effect.CREATED)
                .count();
        int leftOut =
                findings.of(Kind.UNSUPPORTED).size() + findings.of(Kind.IGNORED).size();
        return "%d created, %d updated, %d unchanged, %d left out"
                .formatted(created, differences.size() - created, unchanged, leftOut);
    }

    /** What the import does and what it leaves out, in JSON. */
    public byte[] report() {
        return Format.JSON.write(this::writeReport);
    }

    private void writeReport(JsonGenerator json) throws IOException {
        json.writeArrayFieldStart("changes");
        for (Difference difference : differences) {
            String action = difference.effect == Effect.CREATED ? "create" : "update";
            json.writeTree(difference.subject.toJson().put("action", action));
        }
        json.writeEndArray();
        json.writeNumberField("unchanged", unchanged);
        json.writePOJOField("unsupported", findings.toJson(Kind.UNSUPPORTED));
        json.writePOJOField("ignored", findings.toJson(Kind.IGNORED));
    }
}
