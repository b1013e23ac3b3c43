package quarry.queue;

import static quarry.Seeds.oneOf;
import static quarry.queue.QueueSettings.UNLIMITED;

import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import quarry.message.ShortString;
import quarry.queue.QueueSettings.DeadLettering;
import quarry.queue.QueueSettings.Keeping;
import quarry.queue.QueueSettings.LengthLimit;
import quarry.queue.QueueSettings.Overflow;
import quarry.queue.QueueSettings.Retry;
import quarry.queue.QueueSettings.RetryType;

/** Draws a kind of queue and the features in play, and then settings and messages that use those. */
final class Scenario {
    enum Feature {
        QUEUE_TTL,
        OWN_TTL,
        LENGTH,
        RETRY,
        DEDUPLICATION,
        RATE
    }

    final QueueType type;
    final boolean durable;
    private final Random random;
    private final Set<Feature> features = EnumSet.noneOf(Feature.class);
    private final int maxPriority;
    private final boolean singleActiveConsumer;
    private final boolean mayLackDeadLettering;
    private final int persistentPercent;
    private int nextId;

    Scenario(Random random) {
        this.random = random;
        type = random.nextInt(10) == 0
                ? QueueType.DELAY
                : oneOf(random, QueueType.CLASSIC, QueueType.CLASSIC, QueueType.QUORUM);
        durable = type == QueueType.QUORUM || random.nextInt(6) > 0;
        maxPriority = type == QueueType.CLASSIC ? oneOf(random, 0, 0, 3, 255) : 0;
        singleActiveConsumer = random.nextInt(5) == 0;
        mayLackDeadLettering = random.nextInt(4) == 0;
        persistentPercent = oneOf(random, 0, 50, 90, 100, 100);
        for (Feature feature : Feature.values()) {
            if (type != QueueType.DELAY && random.nextInt(3) == 0) {
                features.add(feature);
            }
        }
    }

    /** Leaves out the combinations whose outcome rightly depends on which read or sync completes first. */
    Scenario withoutRaces() {
        if (has(Feature.LENGTH)) {
            features.retainAll(Set.of(Feature.LENGTH, Feature.RATE));
        }
        if (has(Feature.RETRY)) {
            features.removeAll(Set.of(Feature.QUEUE_TTL, Feature.RATE));
        }
        return this;
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    private boolean uses(Feature feature) {
        return has(feature) && random.nextInt(4) > 0;
    }

    QueueSettings settings() {
        if (type == QueueType.DELAY) {
            return QueueSettings.defaults(type);
        }
        boolean deadLetters = !mayLackDeadLettering || random.nextBoolean();
        return new QueueSettings(
                type,
                maxPriority,
                singleActiveConsumer,
                uses(Feature.QUEUE_TTL) ? timeToLive() : UNLIMITED,
                UNLIMITED,
                new LengthLimit(
                        uses(Feature.LENGTH) ? oneOf(random, 0, 1, 5, 100) : UNLIMITED,
                        uses(Feature.LENGTH) ? oneOf(random, 100, 100_000, 1_000_000) : UNLIMITED,
                        oneOf(random, Overflow.values())),
                deadLetters ? new DeadLettering(ShortString.of("dead"), null, Keeping.NONE) : null,
                type == QueueType.QUORUM && random.nextBoolean() ? random.nextInt(3) : UNLIMITED,
                new Retry(
                        uses(Feature.RETRY) ? oneOf(random, RetryType.values()) : RetryType.DISABLED,
                        40,
                        150,
                        oneOf(random, 0, 2)),
                uses(Feature.DEDUPLICATION) ? oneOf(random, 50, 600_000) : 0,
                uses(Feature.RATE) ? oneOf(random, 30, 1000) : UNLIMITED,
                UNLIMITED);
    }

    /** A message that must wait for the sync of its key cannot be delivered in no time. */
    private long timeToLive() {
        return oneOf(random, has(Feature.DEDUPLICATION) ? 1 : 0, 1 + random.nextInt(100), 1 + random.nextInt(2000));
    }

    Sent message(long nowMillis) {
        return new Sent(
                nextId++,
                nowMillis,
                random.nextInt(100) < persistentPercent,
                oneOf(random, 0, 0, 0, 2, 5, 255),
                random.nextInt(60) == 0 ? Chunk.FULL_BYTES + 1 : 4 + random.nextInt(60),
                has(Feature.OWN_TTL) && random.nextBoolean() ? Long.valueOf(timeToLive()) : null,
                uses(Feature.DEDUPLICATION) ? "key" + random.nextInt(nextId + 5) : null,
                type == QueueType.DELAY ? 1 + random.nextInt(500) : 0);
    }
}
