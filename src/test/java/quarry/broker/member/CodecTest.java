package quarry.broker.member;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static quarry.message.Messages.table;

import it.unimi.dsi.fastutil.longs.LongList;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import quarry.broker.Question;
import quarry.message.FieldTable;
import quarry.message.FieldValue;
import quarry.message.Messages;
import quarry.message.ShortString;
import quarry.queue.Browse;
import quarry.queue.Outcome;
import quarry.queue.QueueType;
import quarry.queue.Settlement;
import quarry.queue.Subscriber;
import quarry.queue.TransactionPart;
import quarry.routing.ExchangeTypes;
import quarry.topology.BindingDefinition;
import quarry.topology.Catalog;
import quarry.topology.Change;
import quarry.topology.DeleteCondition;
import quarry.topology.Durability;
import quarry.topology.ExchangeDefinition;
import quarry.topology.Lifetime;
import quarry.topology.Limit;
import quarry.topology.NamePattern;
import quarry.topology.Nodes;
import quarry.topology.Origin;
import quarry.topology.Permission;
import quarry.topology.Policy;
import quarry.topology.QueueDefinition;
import quarry.topology.TopicPermission;
import quarry.topology.User;
import quarry.topology.VhostDefinition;
import quarry.topology.Will;

class CodecTest {
    private static final FieldTable ARGUMENTS = table("x-max-length", 5);
    private static final QueueDefinition QUEUE = new QueueDefinition(
            "q", Durability.DURABLE, Lifetime.AUTO_DELETE, QueueDefinition.Ownership.EXCLUSIVE, ARGUMENTS);
    private static final BindingDefinition BINDING = new BindingDefinition(
            "x", BindingDefinition.Target.QUEUE, "q", new ShortString(new byte[] {-1, 0}, 0, 2), ARGUMENTS);
    private static final User USER = User.withPassword("用户", "secret", List.of("monitoring"));

    static final List<Change> CHANGES = List.of(
            new Change.SetUp("/", USER),
            new Change.All(List.of(new Change.DeleteUser("a"), new Change.SetUp("/", null))),
            new Change.DeleteTransient(),
            new Change.RemoveTombstones(List.of(new Catalog.Tombstone(2, 7))),
            new Change.Admit("n", -5, 3),
            new Change.SetStanding("n", Long.MIN_VALUE, Nodes.Standing.DRAINED),
            new Change.PutVhost(new VhostDefinition("v", "text", List.of("a"), QueueType.QUORUM, true)),
            new Change.DeleteVhost("v"),
            new Change.PutUser(USER),
            new Change.DeleteUser("u"),
            new Change.SetLimit(Limit.USER_CHANNELS, "u", -1),
            new Change.PutPermission(Permission.full("v", "u")),
            new Change.DeletePermission("v", "u"),
            new Change.PutTopicPermission(new TopicPermission("v", "u", "x", "^{username}", "")),
            new Change.DeleteTopicPermissions("v", "u", null),
            new Change.PutGlobalParameter("p", FieldValue.of(ARGUMENTS)),
            new Change.DeleteGlobalParameter("p"),
            new Change.PutPolicy(
                    "v",
                    new Policy(
                            Policy.Kind.OPERATOR,
                            "p",
                            new NamePattern("^a"),
                            Policy.Scope.QUEUES,
                            3,
                            table("max-length", 1))),
            new Change.DeletePolicy("v", Policy.Kind.USER, "p"),
            new Change.DeclareExchange(
                    "v",
                    new ExchangeDefinition(
                            "x",
                            ExchangeTypes.TOPIC,
                            Durability.TRANSIENT,
                            Lifetime.AUTO_DELETE,
                            ExchangeDefinition.Visibility.INTERNAL,
                            ARGUMENTS)),
            new Change.DeleteExchange("v", "x", Set.of(DeleteCondition.IF_UNUSED)),
            new Change.DeclareQueue("v", QUEUE, 9),
            new Change.DeclareServerNamedQueue("v", QUEUE, 9),
            new Change.DeleteQueue("v", "q", 4),
            new Change.PauseQueue("v", "q", true),
            new Change.EndSession("v", 9),
            new Change.Bind("v", BINDING, 9),
            new Change.Unbind("v", BINDING),
            new Change.ClaimClient(
                    "v",
                    "c",
                    "u",
                    9,
                    true,
                    5,
                    new Will(Messages.withKey("k"), true, 3, new Will.Author("u", true, "n")),
                    List.of("q"),
                    7),
            new Change.HoldQueue("v", "c", 9, "q", ARGUMENTS),
            new Change.ReleaseClient("v", "c", 9, 5, true, 7),
            new Change.ExpireClient("v", "c", 9),
            new Change.ForgetWill("v", 9),
            new Change.Retain("v", List.of(Messages.withKey("k")), 100, 7));

    private static final TransactionPart PART = new TransactionPart(
            List.of(Messages.withKey("k")), List.of(new Settlement(1, 2, Outcome.REJECTED, LongList.of(3, 4))));
    static final List<Question<?>> QUESTIONS = List.of(
            new Question.Status(),
            new Question.Purge(),
            new Question.Look(new Browse("", 1, 2, 3)),
            new Question.Close(Set.of(DeleteCondition.IF_EMPTY), "guest"),
            new Question.Get(Subscriber.Acknowledgement.MANUAL, 4, true, 5, 6),
            new Question.Prepare(PART),
            new Question.Commit(Map.of(7L, PART), true),
            new Question.Apply(PART, true));

    @Test
    void everyKindOfChangeComesOutOfTheLogAsItWentIn() {
        var items = CHANGES.stream()
                .map(change -> new ChangeLog.Item(change, new Origin("a", "b", List.of(1, 2), true), "guest"))
                .toList();
        var entry = new ChangeLog.Entry("a", -1, 2, items);

        assertThat(Codec.decode(Codec.encode(entry), ChangeLog.Entry.class))
                .usingRecursiveComparison()
                .withEqualsForType(FieldTable::equals, FieldTable.class)
                .withEqualsForType(FieldValue::equals, FieldValue.class)
                .withEqualsForType(NamePattern::equals, NamePattern.class)
                .isEqualTo(entry);
        assertThat(CHANGES.stream().<Class<?>>map(Change::getClass))
                .containsExactlyInAnyOrder(Change.class.getPermittedSubclasses());
    }

    @Test
    void aChangeThatCannotBeWrittenOrReadBackIsKeptOutOfTheLog() {
        FieldValue deep = FieldValue.of(1);
        for (int depth = 0; depth <= FieldTable.MAX_DEPTH; depth++) {
            deep = FieldValue.of(List.of(deep));
        }

        for (Change change : List.of(new Change.DeleteUser("\ud800"), new Change.PutGlobalParameter("p", deep))) {
            assertThatThrownBy(() -> ChangeLog.checkedSizeOf(new ChangeLog.Item(change, Origin.SINGLE_NODE, "guest")))
                    .hasMessageStartingWith("PRECONDITION_FAILED - the change cannot be stored");
        }
    }

    @Test
    void aRecordThatLacksAPartIsRefused() {
        for (Object part :
                List.of(Map.of(), Map.of("messages", Collections.singletonList(null), "settlements", List.of()))) {
            assertThatThrownBy(() -> Codec.decode(Codec.encode(part), TransactionPart.class))
                    .isInstanceOf(UncheckedIOException.class)
                    .hasMessageContaining("messages");
        }
    }

    @Test
    void everyKindOfQuestionTravels() {
        for (Question<?> question : QUESTIONS) {
            assertThat(Codec.decode(Codec.encode(question), Question.class))
                    .usingRecursiveComparison()
                    .isEqualTo(question);
        }
        assertThat(QUESTIONS.stream().<Class<?>>map(Question::getClass))
                .containsExactlyInAnyOrder(Question.class.getPermittedSubclasses());
    }
}
