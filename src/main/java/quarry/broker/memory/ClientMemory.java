package quarry.broker.memory;

import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import quarry.message.BrokerException;

/**
 * The memory that clients tie up and only they can free: open transactions, partly sent messages, and what they have not
 * read. Neither paging nor blocking publishers gives it back. So past a limit, those who have held the most for the
 * longest lose theirs, and a client that finishes what it starts goes on beside them. For any thread.
 */
public final class ClientMemory {
    /** Even the newest holder counts as this old, so that among new ones the largest goes. */
    private static final long MIN_AGE_MILLIS = 100;

    /** While others are still giving their memory back, only reservations below this may grow. */
    private static final long MODEST_BYTES = 1024 * 1024;

    private final long limitBytes;
    private final Set<Reservation> holders = new HashSet<>();
    private final IdentityHashMap<byte[], Integer> sharerCounts = new IdentityHashMap<>();
    private volatile long usedBytes;
    private volatile long bodyBytes;

    /** What is revoked or irrevocable, and so comes back without further ado. */
    private long leavingBytes;

    public ClientMemory(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** {@code onRevoked} runs on the owner's thread, and must see to it that the reservation is emptied. */
    public Reservation reserve(Executor owner, Consumer<BrokerException> onRevoked) {
        return new Reservation(owner, onRevoked);
    }

    /** Whether sockets should hold less than usual. */
    public boolean isTight() {
        return usedBytes > limitBytes / 2;
    }

    /** Whether the large bodies on their way to consumers leave no room for another. */
    public boolean isFullOfBodies() {
        return bodyBytes >= limitBytes / 3;
    }

    /** Queues ask before they send a large body, so that consumers who do read need not be revoked. */
    public synchronized boolean hasRoomFor(byte[] body) {
        return !isFullOfBodies() || sharerCounts.containsKey(body);
    }

    private synchronized void addBodyBytes(long bytes) {
        bodyBytes += bytes;
        usedBytes += bytes;
    }

    /** Frees an eighth more than is needed, so that the holders are not sorted for every byte. */
    private void revokeIfExceeded() {
        if (usedBytes - leavingBytes <= limitBytes) {
            return;
        }
        long nowNanos = System.nanoTime();
        Iterator<Reservation> worstFirst = holders.stream()
                .filter(holder -> holder.state == State.OPEN)
                .sorted(Comparator.comparingLong(holder -> -holder.byteMillis(nowNanos)))
                .iterator();
        while (usedBytes - leavingBytes > limitBytes - limitBytes / 8 && worstFirst.hasNext()) {
            worstFirst.next().revoke();
        }
    }

    private enum State {
        OPEN,
        REVOKED,
        IRREVOCABLE
    }

    /** What one owner holds. Only that owner calls it. */
    public final class Reservation {
        private final Executor owner;
        private final Consumer<BrokerException> onRevoked;
        private volatile State state = State.OPEN;
        private long ownBytes;
        private long sharedBytes;
        private long sinceNanos;

        private Reservation(Executor owner, Consumer<BrokerException> onRevoked) {
            this.owner = owner;
            this.onRevoked = onRevoked;
        }

        public long bytes() {
            return ownBytes;
        }

        public void resize(long bytes) {
            if (bytes != ownBytes) {
                synchronized (ClientMemory.this) {
                    usedBytes += bytes - ownBytes;
                    become(bytes, sharedBytes);
                }
            }
        }

        /** For a reservation that grows in many small steps. Throws a {@code BrokerException} if it is revoked. */
        public void cover(long bytes) {
            if (bytes > ownBytes) {
                resize(bytes + Math.min(bytes / 2, MODEST_BYTES / 8));
            }
            check();
        }

        /** Holds an array that takes its memory only once, however many hold it. */
        public void share(byte[] body) {
            synchronized (ClientMemory.this) {
                addBodyBytes(sharerCounts.merge(body, 1, Integer::sum) == 1 ? body.length : 0);
                become(ownBytes, sharedBytes + body.length);
            }
        }

        public void unshare(byte[] body) {
            synchronized (ClientMemory.this) {
                boolean wasLast = sharerCounts.compute(body, (same, count) -> count == 1 ? null : count - 1) == null;
                addBodyBytes(wasLast ? -body.length : 0);
                become(ownBytes, sharedBytes - body.length);
            }
        }

        /** The client has done its part, and the memory comes back without it. */
        public void makeIrrevocable() {
            synchronized (ClientMemory.this) {
                leavingBytes += state == State.OPEN ? allBytes() : 0;
                state = State.IRREVOCABLE;
            }
        }

        public boolean isRevoked() {
            return state == State.REVOKED;
        }

        /** Throws a {@code BrokerException} if it is revoked, which its owner would otherwise hear a moment later. */
        public void check() {
            if (isRevoked()) {
                throw refusal();
            }
        }

        private void become(long own, long shared) {
            long before = allBytes();
            ownBytes = own;
            sharedBytes = shared;
            long now = allBytes();
            leavingBytes += state == State.OPEN ? 0 : now - before;
            if (now == 0) {
                holders.remove(this);
                state = State.OPEN;
            } else if (holders.add(this) || now < before / 2) {
                sinceNanos = System.nanoTime();
            }
            if (state == State.OPEN && now > Math.max(before, MODEST_BYTES) && isFarOver(before)) {
                revoke();
            }
            revokeIfExceeded();
        }

        private boolean isFarOver(long beforeBytes) {
            return usedBytes - (allBytes() - beforeBytes) > limitBytes + limitBytes / 8;
        }

        private long allBytes() {
            return ownBytes + sharedBytes;
        }

        private long byteMillis(long nowNanos) {
            return allBytes() * (MIN_AGE_MILLIS + TimeUnit.NANOSECONDS.toMillis(nowNanos - sinceNanos));
        }

        private void revoke() {
            state = State.REVOKED;
            leavingBytes += allBytes();
            owner.execute(() -> {
                if (isRevoked()) {
                    onRevoked.accept(refusal());
                }
            });
        }

        public BrokerException refusal() {
            return BrokerException.preconditionFailed(
                    "unread deliveries, open transactions and partly sent messages have used up their " + limitBytes
                            + " bytes of memory");
        }
    }
}
