package quarry.broker;

import java.util.List;
import quarry.store.Store;

/** What all vhosts of this broker share. */
final class Node {
    final Loops loops;
    final Store store;
    final Definitions definitions;
    final TransactionLog transactions;
    final Alarms alarms;
    final UnfinishedBytes unfinishedBytes = new UnfinishedBytes();
    private final List<Committer> committers;
    private final List<Sessions> sessions;

    Node(Loops loops, Store store, BrokerSettings settings) {
        List<Loop> all = loops.all();
        this.loops = loops;
        this.store = store;
        this.definitions = new Definitions(all.get(0), store);
        this.transactions = new TransactionLog(store);
        this.committers = all.stream()
                .map(loop -> new Committer(loop, store, settings.messageMemoryBytes() / all.size()))
                .toList();
        this.sessions = all.stream().map(loop -> new Sessions(loop, all.size())).toList();
        this.alarms = new Alarms(sessions);
    }

    Committer committerOf(Loop loop) {
        return committers.get(loop.index());
    }

    Sessions sessionsOf(Loop loop) {
        return sessions.get(loop.index());
    }
}
