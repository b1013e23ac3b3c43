package quarry.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import quarry.message.ByteReader;

/** A store in sorted maps, which can forget what was not synced. */
public final class MemoryStore implements StoreReader, Batch.Target<RuntimeException> {
    private final Map<Family, NavigableMap<byte[], byte[]>> families = new EnumMap<>(Family.class);
    private final List<Batch> log = new ArrayList<>();
    private int syncedBatches;

    public void write(Batch batch) {
        batch.applyTo(this);
        log.add(batch);
        if (batch.needsSync()) {
            syncedBatches = log.size();
        }
    }

    public int writtenBatches() {
        return log.size();
    }

    public int syncedBatches() {
        return syncedBatches;
    }

    /** Starts again from the first {@code survivingBatches}, without what was spilled. */
    public void reopen(int survivingBatches) {
        log.subList(survivingBatches, log.size()).clear();
        syncedBatches = survivingBatches;
        families.clear();
        log.forEach(batch -> batch.applyTo(this));
        families.remove(Family.SPILL);
    }

    public NavigableMap<byte[], byte[]> entries(Family family) {
        return families.computeIfAbsent(family, unused -> new TreeMap<>(Arrays::compareUnsigned));
    }

    public List<Family> familiesInUse() {
        return Arrays.stream(Family.values())
                .filter(family -> !entries(family).isEmpty())
                .toList();
    }

    @Override
    public void put(Family family, byte[] key, byte[] value) {
        entries(family).put(key, value);
    }

    @Override
    public void delete(Family family, byte[] key) {
        entries(family).remove(key);
    }

    @Override
    public void deleteRange(Family family, byte[] from, byte[] to) {
        entries(family).subMap(from, to).clear();
    }

    @Override
    public byte[] get(Family family, byte[] key) {
        return entries(family).get(key);
    }

    @Override
    public void scan(Family family, byte[] from, byte[] to, Visitor visitor) {
        for (var entry : entries(family).subMap(from, to).entrySet()) {
            byte[] lent = entry.getValue().clone();
            boolean goesOn = visitor.visit(entry.getKey(), new ByteReader(lent));
            Arrays.fill(lent, (byte) -1);
            if (!goesOn) {
                return;
            }
        }
    }
}
