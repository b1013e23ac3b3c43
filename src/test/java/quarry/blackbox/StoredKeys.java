package quarry.blackbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import quarry.store.Family;
import quarry.store.Keys;
import quarry.store.Store;

/** Every key of a store, with a character for each byte. */
record StoredKeys(Map<Family, List<String>> keys) {
    static StoredKeys of(Store store) {
        var read = new CompletableFuture<StoredKeys>();
        store.read(reader -> {
            var keys = new EnumMap<Family, List<String>>(Family.class);
            for (Family family : Family.values()) {
                var found = new ArrayList<String>();
                reader.scan(
                        family, new byte[1], new byte[] {-1}, (key, value) -> found.add(new String(key, ISO_8859_1)));
                keys.put(family, found);
            }
            read.complete(new StoredKeys(keys));
        });
        return Device.await(read);
    }

    /** The names of the kinds of record that today's code knows and the store lacks. */
    List<String> missingKinds() throws ReflectiveOperationException {
        var missing = new ArrayList<String>();
        for (Object kind : Class.forName("quarry.topology.Catalog$Kind").getEnumConstants()) {
            if (lacks(kind, Family.DEFINITIONS, Keys.GROUP_BYTES)) {
                missing.add(kind.toString());
            }
        }
        for (Object kind : Class.forName("quarry.queue.QueueStorage$Kind").getEnumConstants()) {
            if (lacks(kind, (Family) field(kind, "home"), Keys.GROUP_BYTES + Long.BYTES)) {
                missing.add(kind.toString());
            }
        }
        if (keys.get(Family.TRANSACTIONS).isEmpty()) {
            missing.add("TRANSACTION");
        }
        return missing;
    }

    boolean hasDefinition(String name) {
        return keys.get(Family.DEFINITIONS).stream().anyMatch(key -> key.endsWith(name));
    }

    private boolean lacks(Object kind, Family family, int position) throws ReflectiveOperationException {
        char code = (char) field(kind, "code");
        return keys.get(family).stream().noneMatch(key -> key.charAt(position) == code);
    }

    private static Object field(Object kind, String name) throws ReflectiveOperationException {
        Field field = kind.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(kind);
    }
}
