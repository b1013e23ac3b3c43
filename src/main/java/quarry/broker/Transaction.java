package quarry.broker;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import quarry.broker.memory.ClientMemory;
import quarry.message.BrokerException;
import quarry.message.Message;
import quarry.queue.Outcome;
import quarry.queue.Settlement;
import quarry.queue.TransactionPart;
import quarry.topology.DeclaredQueue;

/** The publishes and settlements of one transaction. No queue hears of them before the commit. */
final class Transaction {
    private final Session session;
    private final Receiver receiver;
    private final Map<DeclaredQueue<QueueHandle>, TransactionPart> parts = new LinkedHashMap<>();
    private final List<UnackedDeliveries.Delivery> settled = new ArrayList<>();
    private final List<Outcome> outcomes = new ArrayList<>();
    private final List<Message> returns = new ArrayList<>();
    private final ClientMemory.Reservation memory;
    private long bytes;

    Transaction(Channel channel) {
        this.session = channel.session;
        this.receiver = channel.receiver();
        this.memory = session.reserveMemory(channel.listener::revoked);
    }

    void publish(Message message, DeclaredQueue<QueueHandle> queue) {
        charge(message);
        partFor(queue).messages().add(message);
    }

    void returnAtCommit(Message message) {
        charge(message);
        returns.add(message);
    }

    private void charge(Message message) {
        if (bytes + message.memoryBytes() > Channel.MAX_TRANSACTION_BYTES) {
            throw BrokerException.preconditionFailed(
                    "transaction is larger than " + Channel.MAX_TRANSACTION_BYTES + " bytes");
        }
        memory.cover(bytes + message.memoryBytes());
        bytes += message.memoryBytes();
    }

    private void discharge() {
        memory.resize(0);
        bytes = 0;
    }

    void settle(UnackedDeliveries.Delivery delivery, Outcome outcome) {
        List<Settlement> settlements = partFor(delivery.source().queue).settlements();
        int last = settled.size() - 1;
        if (last < 0 || settled.get(last).source() != delivery.source() || outcomes.get(last) != outcome) {
            settlements.add(delivery.source().newSettlement(outcome));
        }
        settlements.get(settlements.size() - 1).positions().add(delivery.position());
        settled.add(delivery);
        outcomes.add(outcome);
    }

    private TransactionPart partFor(DeclaredQueue<QueueHandle> queue) {
        return parts.computeIfAbsent(queue, unused -> new TransactionPart());
    }

    long publishCount() {
        return parts.values().stream().mapToLong(part -> part.messages().size()).sum();
    }

    int settlementCount() {
        return settled.size();
    }

    List<Message> returns() {
        return returns;
    }

    void rollBack() {
        discharge();
        if (!settled.isEmpty()) {
            receiver.restore(settled);
        }
    }

    Future<Void> commit() {
        memory.makeIrrevocable();
        List<Future<Boolean>> answers = new ArrayList<>();
        parts.forEach((queue, part) -> {
            if (part.mayBeRefusedBy(queue.settings()) || !part.settlements().isEmpty()) {
                answers.add(queue.handle()
                        .ask(session.loop, new Question.Prepare(part))
                        .recover(refusal -> Question.isGone(refusal)
                                ? Future.succeededFuture(true)
                                : Future.failedFuture(refusal)));
            }
        });
        return Future.all(answers).onFailure(refusal -> rollBack()).compose(prepared -> {
            if (!answers.stream().allMatch(Future::result)) {
                rollBack();
                // RabbitMQ's words, which clients know, though here no part of the transaction has been applied.
                throw BrokerException.preconditionFailed("partial tx completion");
            }
            for (int i = 0; i < settled.size(); i++) {
                receiver.noteSettled(settled.get(i).source(), outcomes.get(i));
            }
            receiver.countAcknowledged();
            return session.shard.node.arrangement.commit(session.loop, parts).onComplete(done -> {
                discharge();
                receiver.sharedPrefetch.grant();
            });
        });
    }
}
