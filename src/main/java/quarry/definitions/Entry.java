package quarry.definitions;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;
import quarry.message.ShortString;

/** Names one entry of a file, and says where it starts. */
record Entry(Entry.Subject subject, @Nullable String file, int line) {

    /** What an entry defines. The section is empty where a fault lies in no entry. */
    record Subject(String section, @Nullable String vhost, String name) {
        static final Subject NONE = new Subject("", null, "");

        Subject(Section section, @Nullable String vhost, String name) {
            this(section.key(), vhost, name);
        }

        ObjectNode toJson() {
            return JsonNodeFactory.instance
                    .objectNode()
                    .put("section", section)
                    .put("vhost", vhost)
                    .put("name", name);
        }

        @Override
        public String toString() {
            if (name.isEmpty()) {
                return "section " + quoted(section);
            }
            String noun = Section.of(section).map(Section::noun).orElse(quoted(section) + " entry");
            return noun + " " + quoted(name) + (vhost == null ? "" : " in vhost " + quoted(vhost));
        }

        private static String quoted(String text) {
            return "'" + ShortString.abbreviating(text) + "'";
        }
    }

    String place() {
        return (file == null ? "" : file + ", ") + "line " + line;
    }

    /** As in {@code shop.yaml, line 12: queue 'orders' in vhost '/'}. */
    @Override
    public String toString() {
        return subject.equals(Subject.NONE) ? place() : place() + ": " + subject;
    }
}
