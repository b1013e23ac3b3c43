package quarry.queue;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quarry.message.Delay;
import quarry.message.Message;
import quarry.queue.QueueSettings.Overflow;

/** Takes publications in: drops duplicates, applies the length limit, and answers each one when it is safe. */
final class Intake {
    /** A publication, or something that must come after those before it. */
    private record Step(@Nullable Publication publication, Runnable action) {}

    private final QueueContext context;
    private final QueueParts parts;

    /** What arrived while keys were being looked up, and what that lookup is for. */
    private List<Step> waitingForLookup = new ArrayList<>(0);

    private List<Step> beingLookedUp = List.of();
    private @Nullable Set<ByteBuffer> seenKeys;

    private final Deque<Publication> waitingForRoom = new ArrayDeque<>(0);

    /** Those that the next flush makes safe, oldest first, and some that consumers have made safe already. */
    private final Deque<Publication> waitingForWrite = new ArrayDeque<>(0);

    Intake(QueueContext context, QueueParts parts) {
        this.context = context;
        this.parts = parts;
    }

    void submit(Publication publication) {
        if (beingLookedUp.isEmpty() && !parts.deduplication.checks(publication)) {
            admit(publication);
        } else {
            waitingForLookup.add(new Step(publication, () -> admit(publication)));
            lookUp();
        }
    }

    /** Runs an action once all publications so far have been admitted. */
    void inTurn(Runnable action) {
        if (beingLookedUp.isEmpty()) {
            action.run();
        } else {
            waitingForLookup.add(new Step(null, action));
        }
    }

    private void lookUp() {
        if (!beingLookedUp.isEmpty() || waitingForLookup.isEmpty()) {
            return;
        }
        beingLookedUp = waitingForLookup;
        waitingForLookup = new ArrayList<>(0);
        List<Message> messages = new ArrayList<>();
        for (Step step : beingLookedUp) {
            if (step.publication != null) {
                messages.addAll(step.publication.messages);
            }
        }
        parts.deduplication.lookUp(messages, seen -> {
            seenKeys = seen;
            beingLookedUp.forEach(step -> step.action.run());
            seenKeys = null;
            beingLookedUp = List.of();
            lookUp();
        });
    }

    private void admit(Publication publication) {
        boolean mustQueue = publication.origin == Publication.Origin.DEAD_LETTER && !waitingForRoom.isEmpty();
        if (mustQueue || !admitAsFarAsPossible(publication)) {
            waitingForRoom.add(publication);
        }
    }

    /** Returns whether any dead letter got in. */
    boolean admitWaiting() {
        Publication first = waitingForRoom.peek();
        if (first == null) {
            return false;
        }
        int admittedBefore = first.admitted;
        while (!waitingForRoom.isEmpty() && admitAsFarAsPossible(waitingForRoom.peek())) {
            waitingForRoom.remove();
        }
        return first.admitted > admittedBefore;
    }

    private boolean admitAsFarAsPossible(Publication publication) {
        List<Message> messages = publication.messages;
        Set<ByteBuffer> seen = parts.deduplication.checks(publication) ? seenKeys : null;
        for (; publication.admitted < messages.size(); publication.admitted++) {
            Message sent = messages.get(publication.admitted);
            Message message = publication.repeated ? sent.repeated() : sent;
            ByteBuffer key = seen == null ? null : Deduplication.keyOf(message);
            if (key != null && seen != null && seen.contains(key)) {
                context.effects.droppedDuplicate();
                // The original may still be on its way to the disk.
                holdUntilWritten(publication);
            } else if (!isStoppedByLength(message, publication)) {
                take(message, publication);
                if (key != null && seen != null) {
                    seen.add(key);
                    parts.deduplication.remember(key, message);
                    holdUntilWritten(publication);
                }
            } else if (publication.origin == Publication.Origin.DEAD_LETTER) {
                return false;
            } else {
                refuse(message, publication);
            }
        }
        finishAdmission(publication);
        return true;
    }

    private void take(Message message, Publication publication) {
        if (context.settings.type() == QueueType.DELAY) {
            parts.postponed.add(message, Note.NONE, message.receivedAtMillis() + Delay.millisOf(message));
            holdUntilWritten(publication);
        } else {
            parts.expiry.noteArrival(message);
            parts.backlog.append(message, publication.repeated ? Note.REPEATED : Note.NONE, publication);
        }
    }

    private void refuse(Message message, Publication publication) {
        publication.refuse(publication.admitted);
        if (context.settings.length().overflow() == Overflow.REJECT_PUBLISH_DLX
                && context.settings.deadLettering() != null) {
            parts.outbox.add(message, Departure.MAXLEN, publication);
        }
    }

    /** No consumer can make this write unnecessary. */
    private void holdUntilWritten(Publication publication) {
        publication.hold();
        context.storage.need(CommitNeed.NOW);
    }

    private void finishAdmission(Publication publication) {
        publication.messages.clear();
        if (publication.onAdmitted != null) {
            publication.onAdmitted.run();
        }
        publication.release();
        if (!publication.isAnswered() && publication.origin != Publication.Origin.TRANSACTION) {
            waitingForWrite.add(publication);
        }
    }

    private boolean isStoppedByLength(Message message, Publication publication) {
        if (context.settings.length().overflow() == Overflow.DROP_HEAD) {
            return false;
        }
        return switch (publication.origin) {
            case CLIENT -> !hasRoomFor(1, message.bodySize());
            // An empty queue takes any dead letter, or one that can never fit would wait for ever.
            case DEAD_LETTER -> !hasRoomFor(1, message.bodySize()) && parts.backlog.ready.count() > 0;
            case TRANSACTION, DELAY -> false;
        };
    }

    /** Consumers that are waiting get the chance to make room first. */
    boolean hasRoomFor(long messages, long bodyBytes) {
        if (fits(messages, bodyBytes)) {
            return true;
        }
        parts.dispatcher.dispatch();
        return fits(messages, bodyBytes);
    }

    private boolean fits(long messages, long bodyBytes) {
        Tally ready = parts.backlog.ready;
        return !context.settings.length().isExceededBy(ready.count() + messages, ready.bytes() + bodyBytes);
    }

    /** Drops the oldest messages while the queue is too long, unless a consumer is about to take them. */
    void dropExcess() {
        if (parts.dispatcher.waitsForStore()) {
            return;
        }
        while (context.settings.length().overflow() == Overflow.DROP_HEAD && !fits(0, 0)) {
            Lane lane = parts.backlog.next();
            Chunk chunk = lane == null ? null : lane.head();
            if (lane == null || chunk == null) {
                return;
            }
            int slot = Chunk.firstOf(chunk.ready);
            lane.hold(chunk, slot);
            parts.outbox.bury(lane, chunk, slot, Departure.MAXLEN);
        }
    }

    Collection<Publication> unwritten() {
        while (!waitingForWrite.isEmpty() && waitingForWrite.peek().isAnswered()) {
            waitingForWrite.remove();
        }
        return waitingForWrite;
    }

    void flush() {
        if (!unwritten().isEmpty()) {
            List<Publication> flushed = List.copyOf(waitingForWrite);
            waitingForWrite.clear();
            context.storage.afterSync(() -> flushed.forEach(Publication::answer));
        }
    }

    /** Answers everyone who waits. The actions among the steps find the queue closed. */
    void close() {
        for (List<Step> steps : List.of(beingLookedUp, waitingForLookup)) {
            for (Step step : steps) {
                if (step.publication == null) {
                    step.action.run();
                } else {
                    step.publication.answer();
                }
            }
        }
        beingLookedUp = List.of();
        waitingForRoom.forEach(Publication::answer);
        waitingForWrite.forEach(Publication::answer);
    }
}
