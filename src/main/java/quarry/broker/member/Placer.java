package quarry.broker.member;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import quarry.queue.QueueArgument;
import quarry.topology.Change;
import quarry.topology.Origin;

/** Chooses the nodes and groups on which a change may put its queues. */
final class Placer {
    private static final Set<String> BALANCING_LOCATORS = Set.of("balanced", "random", "least-leaders", "min-masters");

    private final String self;
    private final Member member;
    private final QueuePlacement placement;

    Placer(String self, Member member, QueuePlacement placement) {
        this.self = self;
        this.member = member;
        this.placement = placement;
    }

    Origin originOf(Change change) {
        List<Integer> all = member.cluster.dataGroups();
        Set<Integer> own = member.tenures.serving().keySet();
        if (placement == QueuePlacement.REMOTE) {
            List<Integer> foreign =
                    all.stream().filter(group -> !own.contains(group)).toList();
            return new Origin(self, member.peers.anyHome().orElse(self), foreign.isEmpty() ? all : foreign, false);
        }
        List<Integer> local = all.stream().filter(own::contains).toList();
        boolean balanced = placement == QueuePlacement.BALANCED || asksForBalance(change) || local.isEmpty();
        return new Origin(self, self, balanced ? all : local, false);
    }

    /** An import has no client to be near to. */
    private static boolean asksForBalance(Change change) {
        return change instanceof Change.All
                || (change instanceof Change.DeclareQueue declaration
                        && Stream.of(QueueArgument.QUEUE_LEADER_LOCATOR, QueueArgument.QUEUE_MASTER_LOCATOR)
                                .map(locator -> String.valueOf(
                                        declaration.queue().arguments().get(locator.argumentName())))
                                .anyMatch(BALANCING_LOCATORS::contains));
    }
}
