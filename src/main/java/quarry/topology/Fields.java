package quarry.topology;

import java.util.List;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.message.FieldTable;
import quarry.message.FieldType;
import quarry.message.FieldValue;
import quarry.message.Message;

/** A stored definition. Its fields have names, so a later version can add one without a migration. */
record Fields(FieldTable table) {
    static final Fields NONE = new Fields(FieldTable.EMPTY);

    static Fields decode(byte[] value) {
        return new Fields(new ByteReader(value).readTable());
    }

    byte[] encode() {
        return new ByteWriter().writeTable(table).finish();
    }

    Fields with(String name, String text) {
        return new Fields(table.with(name, FieldValue.of(text)));
    }

    Fields with(String name, long number) {
        return new Fields(table.with(name, FieldValue.of(number)));
    }

    Fields with(String name, boolean flag) {
        return new Fields(table.with(name, FieldValue.of(flag)));
    }

    Fields with(String name, List<String> texts) {
        return new Fields(table.with(
                name, FieldValue.of(texts.stream().map(FieldValue::of).toList())));
    }

    /** The constant's name is stored, so it must never change. */
    Fields with(String name, Enum<?> constant) {
        return with(name, constant.name());
    }

    /** As bytes rather than as a table, so that a table of the greatest depth does not end up deeper still. */
    Fields with(String name, FieldTable nested) {
        return new Fields(table.with(name, FieldValue.binary(new Fields(nested).encode())));
    }

    Fields with(String name, Message message) {
        ByteWriter bytes = new ByteWriter(message.storedBytes());
        message.writeTo(bytes);
        return new Fields(table.with(name, FieldValue.binary(bytes.finish())));
    }

    Message message(String name) {
        return Message.readFrom(new ByteReader(get(name).asBytes()));
    }

    boolean has(String name) {
        return table.get(name) != null;
    }

    boolean flag(String name) {
        return get(name, FieldType.BOOL).asBoolean();
    }

    List<String> texts(String name) {
        return get(name, FieldType.ARRAY).asList().stream()
                .map(FieldValue::toString)
                .toList();
    }

    String text(String name) {
        return get(name).toString();
    }

    long number(String name) {
        return get(name).asLong();
    }

    <E extends Enum<E>> E constant(String name, E[] choices) {
        String stored = text(name);
        for (E choice : choices) {
            if (choice.name().equals(stored)) {
                return choice;
            }
        }
        throw new IllegalStateException("a stored definition has the unknown " + name + " " + stored);
    }

    FieldTable table(String name) {
        return decode(get(name).asBytes()).table;
    }

    FieldValue get(String name) {
        FieldValue value = table.get(name);
        if (value == null) {
            throw new IllegalStateException("a stored definition lacks its " + name);
        }
        return value;
    }

    private FieldValue get(String name, FieldType type) {
        FieldValue value = get(name);
        if (value.type() != type) {
            throw new IllegalStateException("a stored definition's " + name + " is no " + type);
        }
        return value;
    }
}
