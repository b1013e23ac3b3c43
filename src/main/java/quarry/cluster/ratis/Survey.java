package quarry.cluster.ratis;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import quarry.cluster.ClusterStatus;
import quarry.cluster.ratis.Report.Lead;
import quarry.cluster.ratis.Report.Standing;

/**
 * What some nodes said at about one moment, by name.
 *
 * @param silences why the others gave no report
 */
record Survey(Map<String, Report> reports, Map<String, String> silences) {
    Stream<Report> from(String clusterId) {
        return reports.values().stream()
                .filter(report -> report.roster().clusterId().equals(clusterId));
    }

    Stream<Roster> rosters() {
        return reports.values().stream().map(Report::roster).filter(Roster::exists);
    }

    boolean isRunning(MemberId id) {
        Report report = reports.get(id.name());
        return report != null && report.id().equals(id) && report.standing() == Standing.RUNNING;
    }

    /** A node that has not noticed the end of its term may still claim to lead. */
    private Optional<Map.Entry<String, Lead>> latestClaim(Roster roster, int group) {
        return from(roster.clusterId())
                .flatMap(report -> report.leads().stream()
                        .map(lead -> Map.entry(report.id().name(), lead)))
                .filter(claim -> claim.getValue().group() == group)
                .max(Comparator.comparingLong(claim -> claim.getValue().term()));
    }

    Optional<Lead> leadOf(Roster roster, int group) {
        return latestClaim(roster, group).map(Map.Entry::getValue);
    }

    boolean everyGroupIsLed(Roster roster) {
        return roster.groupNumbers().stream()
                .allMatch(group -> leadOf(roster, group).isPresent());
    }

    boolean isOutOfEveryGroup(Roster roster, String name) {
        return roster.groupNumbers().stream()
                .allMatch(group -> leadOf(roster, group)
                        .filter(lead -> lead.hasSettledWithout(name))
                        .isPresent());
    }

    boolean isInItsGroups(Roster roster, MemberId id) {
        return roster.hasGroupFor(id.name())
                && roster.groupNumbers().stream()
                        .filter(group -> roster.replicasOf(group).contains(id))
                        .allMatch(group -> leadOf(roster, group)
                                .filter(lead -> lead.settledAt() != Lead.UNSETTLED
                                        && lead.replicas().contains(id))
                                .isPresent());
    }

    ClusterStatus status(Roster roster) {
        return new ClusterStatus(
                roster.clusterId(),
                roster.seats().stream()
                        .map(seat -> new ClusterStatus.Member(
                                seat.id().name(), seat.address().toString(), isRunning(seat.id())))
                        .toList(),
                roster.groupNumbers().stream()
                        .map(group -> statusOf(roster, group))
                        .toList());
    }

    private ClusterStatus.Group statusOf(Roster roster, int group) {
        return latestClaim(roster, group)
                .map(claim -> new ClusterStatus.Group(
                        group,
                        claim.getKey(),
                        claim.getValue().term(),
                        MemberId.names(claim.getValue().replicas()),
                        MemberId.names(claim.getValue().current()),
                        claim.getValue().logBytes()))
                .orElseGet(() -> new ClusterStatus.Group(
                        group, null, 0, MemberId.names(roster.replicasOf(group)), List.of(), 0));
    }
}
