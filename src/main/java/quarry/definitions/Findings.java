package quarry.definitions;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quarry.message.BrokerException;
import quarry.message.ReplyCode;

/** The entries of an import that will not be applied, and why. */
final class Findings {
    /** Whoever has made more has made one mistake many times, so the import stops there. */
    private static final int MAX_ERRORS = 100;

    enum Kind {
        /** Stops the import. */
        ERROR,
        /** Stops the import, unless the user says to skip it. */
        UNSUPPORTED,
        /** Means nothing outside the broker that exported it. RabbitMQ's imports leave these out too. */
        IGNORED
    }

    record Finding(Kind kind, Entry entry, String reason) {
        @Override
        public String toString() {
            return entry + ": " + reason;
        }
    }

    private final List<Finding> all = new ArrayList<>();
    private final Map<Entry.Subject, Finding> bySubject = new HashMap<>();
    private int errors;

    void add(Kind kind, Entry entry, String reason) {
        Finding finding = new Finding(kind, entry, reason);
        all.add(finding);
        bySubject.putIfAbsent(entry.subject(), finding);
        if (kind == Kind.ERROR && ++errors == MAX_ERRORS) {
            throw refusal();
        }
    }

    void add(Entry entry, BrokerException refusal) {
        add(refusal.code() == ReplyCode.NOT_IMPLEMENTED ? Kind.UNSUPPORTED : Kind.ERROR, entry, refusal.reason());
    }

    @Nullable
    Finding about(Entry.Subject subject) {
        return bySubject.get(subject);
    }

    /** In the order of the files. */
    List<Finding> of(Kind kind) {
        return all.stream()
                .filter(finding -> finding.kind == kind)
                .sorted(Comparator.comparing((Finding finding) -> String.valueOf(finding.entry.file()))
                        .thenComparingInt(finding -> finding.entry.line()))
                .toList();
    }

    void refuseIfAny(Kind kind) {
        if (!of(kind).isEmpty()) {
            throw refusal();
        }
    }

    ImportException refusal() {
        List<Finding> causes = of(errors > 0 ? Kind.ERROR : Kind.UNSUPPORTED);
        String more = causes.size() == 1 ? "" : " (and " + (causes.size() - 1) + " more)";
        ImportException refusal = new ImportException(causes.get(0) + more);
        refusal.details().set("errors", toJson(Kind.ERROR));
        refusal.details().set("unsupported", toJson(Kind.UNSUPPORTED));
        return refusal;
    }

    ArrayNode toJson(Kind kind) {
        ArrayNode json = JsonNodeFactory.instance.arrayNode();
        for (Finding finding : of(kind)) {
            Entry entry = finding.entry;
            ObjectNode item = entry.subject().toJson();
            if (entry.file() != null) {
                item.put("file", entry.file());
            }
            json.add(item.put("line", entry.line()).put("reason", finding.reason));
        }
        return json;
    }
}
