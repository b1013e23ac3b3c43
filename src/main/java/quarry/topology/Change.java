package quarry.topology;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.Message;

/**
 * One change to the definitions, as plain data. Applying it is deterministic, so every node of a cluster comes to the
 * same definitions, or the same refusal. A cluster's log holds these by name: types and components keep theirs.
 */
public sealed interface Change {
    /** What a change came to. */
    enum Effect {
        CREATED,
        UPDATED,
        /** It was there already, just so. */
        UNCHANGED,
        DELETED,
        /** There was nothing to delete. */
        ABSENT;

        static Effect ofPut(@Nullable Object before, Object after) {
            if (before == null) {
                return CREATED;
            }
            return before.equals(after) ? UNCHANGED : UPDATED;
        }

        static Effect ofDelete(@Nullable Object before) {
            return before == null ? ABSENT : DELETED;
        }
    }

    /** For {@link Schema#apply}. A refusal is a {@code BrokerException}, and leaves nothing behind. */
    Effect applyTo(Schema<?> schema);

    /** Whether open connections must be checked against it. */
    default boolean concernsAccess() {
        return this instanceof All all
                ? all.changes.stream().anyMatch(Change::concernsAccess)
                : this instanceof DeleteVhost
                        || this instanceof PutUser
                        || this instanceof DeleteUser
                        || this instanceof PutPermission
                        || this instanceof DeletePermission
                        || this instanceof PutTopicPermission
                        || this instanceof DeleteTopicPermissions;
    }

    /** Gives a broker its first vhost and its first user, each only if it has never had one. */
    record SetUp(String vhost, @Nullable User user) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.setUp(vhost, user);
        }
    }

    /** All or nothing. It cannot hold a change whose outcome depends on the bindings that exist. */
    record All(List<Change> changes) implements Change {
        public All {
            if (changes.stream().anyMatch(change -> change instanceof DeleteExchange || change instanceof Unbind)) {
                throw new IllegalArgumentException("a rehearsal does not know the bindings");
            }
        }

        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.applyAll(changes);
        }
    }

    /** A single node's start. Only a cluster's store, restored from a backup, has anything transient in it. */
    record DeleteTransient() implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            schema.abandonClients(node -> true);
            return schema.deleteTransient(placement -> true, exchange -> true);
        }
    }

    /** The data of these deleted queues is gone. */
    record RemoveTombstones(List<Catalog.Tombstone> tombstones) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            tombstones.forEach(schema.catalog()::removeTombstone);
            return Effect.DELETED;
        }
    }

    /**
     * Heads each entry of a cluster's log. The entry counts only if this changes something: it is no repeat, and its node
     * takes part. Number zero is a node's arrival, which ends all that it had before.
     */
    record Admit(String node, long incarnation, long sequence) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.nodes().admit(node, incarnation, sequence);
        }
    }

    record SetStanding(String node, long incarnation, Nodes.Standing standing) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.nodes().setStanding(node, incarnation, standing);
        }
    }

    // Vhosts and access

    record PutVhost(VhostDefinition vhost) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.putVhost(vhost);
        }
    }

    /** Takes along everything in the vhost, and every permission for it. */
    record DeleteVhost(String name) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.deleteVhost(name);
        }
    }

    /** A user who exists keeps permissions and limits. */
    record PutUser(User user) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.accounts().putUser(user);
        }
    }

    record DeleteUser(String name) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.deleteUser(name);
        }
    }

    /** {@code subject} is the vhost or the user. A negative value lifts the limit. */
    record SetLimit(Limit limit, String subject, long value) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.setLimit(limit, subject, value);
        }
    }

    record PutPermission(Permission permission) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            schema.vhost(permission.vhost());
            return schema.accounts().putPermission(permission);
        }
    }

    record DeletePermission(String vhost, String user) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.accounts().deletePermission(vhost, user);
        }
    }

    record PutTopicPermission(TopicPermission permission) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            schema.vhost(permission.vhost());
            return schema.accounts().putTopicPermission(permission);
        }
    }

    /** Without an exchange, those for all exchanges. */
    record DeleteTopicPermissions(
            String vhost, String user, @Nullable String exchange) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.accounts().deleteTopicPermissions(vhost, user, exchange);
        }
    }

    record PutGlobalParameter(String name, FieldValue value) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.parameters().put(name, value);
        }
    }

    record DeleteGlobalParameter(String name) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.parameters().delete(name);
        }
    }

    // Inside a vhost

    record PutPolicy(String vhost, Policy policy) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.topology(vhost).putPolicy(policy);
        }
    }

    record DeletePolicy(String vhost, Policy.Kind kind, String name) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.topology(vhost).deletePolicy(kind, name);
        }
    }

    record DeclareExchange(String vhost, ExchangeDefinition exchange) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.topology(vhost).declareExchange(exchange);
        }
    }

    record DeleteExchange(String vhost, String name, Set<DeleteCondition> conditions) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.topology(vhost).deleteExchange(name, conditions);
        }
    }

    /** The session may be {@link DeclaredQueue#NOBODY} for a shared queue. */
    record DeclareQueue(String vhost, QueueDefinition queue, long session) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.topology(vhost).declareQueue(queue, session);
        }
    }

    /** The broker has just made the name up, so it may be a reserved one. */
    record DeclareServerNamedQueue(String vhost, QueueDefinition queue, long session) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.topology(vhost).declareServerNamedQueue(queue, session);
        }
    }

    /** Does nothing if the queue is gone already, even if another now has its name. */
    record DeleteQueue(String vhost, String name, long id) implements Change {
        public DeleteQueue(DeclaredQueue<?> queue) {
            this(queue.vhost(), queue.definition().name(), queue.identity().id());
        }

        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.findVhost(vhost) == null
                    ? Effect.ABSENT
                    : schema.topology(vhost).deleteQueue(name, id);
        }
    }

    record PauseQueue(String vhost, String name, boolean paused) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.topology(vhost).pauseQueue(name, paused);
        }
    }

    /** Deletes the queues that a session had to itself. */
    record EndSession(String vhost, long session) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.findVhost(vhost) == null
                    ? Effect.ABSENT
                    : schema.topology(vhost).deleteQueuesOwnedBy(session);
        }
    }

    /** The session may be {@link DeclaredQueue#NOBODY} unless the destination is an exclusive queue. */
    record Bind(String vhost, BindingDefinition binding, long session) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.topology(vhost).bind(binding, session);
        }
    }

    record Unbind(String vhost, BindingDefinition binding) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.topology(vhost).unbind(binding);
        }
    }

    // Named clients and retained messages

    /** Gives a client id to a session. The effect is {@code UPDATED} if that resumes what was kept under it. */
    record ClaimClient(
            String vhost,
            String id,
            String user,
            long session,
            boolean resumes,
            long expiryMillis,
            @Nullable Will will,
            List<String> adopted,
            long nowMillis)
            implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.changeClients(vhost, clients -> clients.claim(this));
        }
    }

    /** Without notes, the client lets go of the queue. */
    record HoldQueue(
            String vhost,
            String id,
            long session,
            String queue,
            @Nullable FieldTable notes) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.changeClients(vhost, clients -> clients.hold(id, session, queue, notes));
        }
    }

    /** The session is over, which starts the delay of its will and the expiry of its client id. */
    record ReleaseClient(
            String vhost, String id, long session, long expiryMillis, boolean withdrawsWill, long nowMillis)
            implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.changeClients(vhost, clients -> clients.release(this));
        }
    }

    /** Does nothing if the client has come back since that session. */
    record ExpireClient(String vhost, String id, long session) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.changeClients(vhost, clients -> clients.expire(id, session));
        }
    }

    record ForgetWill(String vhost, long session) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.changeClients(vhost, clients -> clients.wills().remove(session));
        }
    }

    /** The limit is for all vhosts together. It comes along, since nodes may differ in their settings. */
    record Retain(String vhost, List<Message> messages, long limitBytes, long nowMillis) implements Change {
        @Override
        public Effect applyTo(Schema<?> schema) {
            return schema.vhost(vhost).retained().put(messages, limitBytes - schema.retainedBytes(), nowMillis);
        }
    }
}
