package quarry.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.message.Messages.table;
import static quarry.queue.QueueSettings.UNLIMITED;
import static quarry.topology.Durability.DURABLE;

import org.junit.jupiter.api.Test;
import quarry.Seeds;
import quarry.store.MemoryStore;
import quarry.topology.Policy.Kind;
import quarry.topology.Policy.Scope;

class PoliciesTest {
    private final Vhost vhost = new Vhost(new MemoryStore());

    @Test
    void theStrictestOfArgumentPolicyAndOperatorPolicyLimitsAQueueAlsoAfterACrash() {
        Seeds.check(50, random -> {
            long[] limits = random.longs(3, 0, 100).toArray();
            Vhost fresh = new Vhost(new MemoryStore());
            fresh.apply(new Change.PutPolicy("/", policy(Kind.USER, "p", Scope.ALL, 0, "max-length", limits[0])));
            DeclaredQueue<String> queue = fresh.queue("q", DURABLE, "x-max-length", limits[1]);
            fresh.apply(
                    new Change.PutPolicy("/", policy(Kind.OPERATOR, "p", Scope.QUEUES, 0, "max-length", limits[2])));

            assertThat(queue.settings().length().messages())
                    .isEqualTo(Math.min(limits[0], Math.min(limits[1], limits[2])));
            assertThat(fresh.afterCrash().directory().findQueue("q").settings()).isEqualTo(queue.settings());
        });
    }

    @Test
    void anArgumentThatIsNoLimitBeatsThePolicy() {
        vhost.apply(
                new Change.PutPolicy("/", policy(Kind.USER, "p", Scope.ALL, 0, "dead-letter-exchange", "from-policy")));

        assertThat(vhost.queue("q1", DURABLE, "x-dead-letter-exchange", "own")
                        .settings()
                        .deadLettering()
                        .exchange())
                .hasToString("own");
        assertThat(vhost.queue("q2", DURABLE).settings().deadLettering().exchange())
                .hasToString("from-policy");
    }

    @Test
    void onlyTheHighestPriorityAppliesUntilItIsDeleted() {
        DeclaredQueue<String> queue = vhost.queue("q", DURABLE);
        vhost.apply(new Change.PutPolicy("/", policy(Kind.USER, "high", Scope.ALL, 2, "message-ttl", 5)));
        vhost.apply(new Change.PutPolicy("/", policy(Kind.USER, "low", Scope.ALL, 1, "max-length", 7)));
        assertThat(queue.settings().messageTtlMillis()).isEqualTo(5);
        assertThat(queue.settings().length().messages()).isEqualTo(UNLIMITED);

        vhost.apply(new Change.DeletePolicy("/", Kind.USER, "high"));

        assertThat(queue.settings().messageTtlMillis()).isEqualTo(UNLIMITED);
        assertThat(queue.settings().length().messages()).isEqualTo(7);
        assertThat(vhost.reconfigured).containsExactly("q", "q");
    }

    @Test
    void aPolicyLeavesAloneWhatItsScopeOrPatternDoesNotCover() {
        vhost.queue("q-classic", DURABLE);
        vhost.queue("q-quorum", DURABLE, "x-queue-type", "quorum");
        vhost.queue("other", DURABLE, "x-queue-type", "quorum");

        vhost.apply(new Change.PutPolicy("/", policy(Kind.USER, "p", Scope.QUORUM_QUEUES, 0, "max-length", 1)));

        assertThat(vhost.reconfigured).containsExactly("q-quorum");
    }

    @Test
    void aBadKeyValueOrPatternIsRefusedByName() {
        assertThatThrownBy(() -> policy(Kind.USER, "p", Scope.ALL, 0, "max-size", 1))
                .hasMessageContaining("'max-size'");
        assertThatThrownBy(() -> policy(Kind.USER, "p", Scope.ALL, 0, "message-ttl", -1))
                .hasMessageContaining("'message-ttl'");
        assertThatThrownBy(() -> new NamePattern("(")).hasMessageContaining("invalid pattern '('");
    }

    private static Policy policy(Kind kind, String name, Scope scope, long priority, Object... definition) {
        return new Policy(kind, name, new NamePattern("^q"), scope, priority, table(definition));
    }
}
