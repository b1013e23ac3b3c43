package quarry.cluster.ratis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import quarry.cluster.link.Address;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.store.Keys;

/**
 * Who should be in the cluster, and which groups it has. Every version after the first is committed in group 0 before
 * anyone sees it, so a node may take a later one from any peer. The groups' leaders move their Raft configurations
 * towards it.
 *
 * @param seats sorted by name
 * @param removed the names that do not join by themselves
 * @param groups by number
 */
record Roster(String clusterId, long version, List<Seat> seats, List<String> removed, List<Group> groups) {
    static final Roster NONE = new Roster("", 0, List.of(), List.of(), List.of());

    /** More copies would only slow writes down. */
    static final int MAX_REPLICAS = 5;

    record Seat(MemberId id, Address address) {}

    /**
     * @param home the name of the node that should lead it, which may be nobody's
     * @param founders its first configuration
     */
    record Group(String home, List<MemberId> founders) {}

    /** A node that brings data keeps its {@code groupCount} groups, even if they are more than one for each seat. */
    static Roster founding(String clusterId, List<Seat> seats, int groupCount) {
        Roster roster = new Roster(clusterId, 1, sorted(seats.stream()), List.of(), List.of());
        List<Group> groups = new ArrayList<>(List.of(new Group("", roster.ids())));
        for (int group = 1; group < Math.max(groupCount, seats.size() + 1); group++) {
            String home = group <= seats.size() ? roster.names().get(group - 1) : "";
            groups.add(new Group(home, roster.replicasFrom(home, group)));
        }
        return new Roster(clusterId, 1, roster.seats, List.of(), groups);
    }

    private static List<Seat> sorted(Stream<Seat> seats) {
        return seats.sorted(Comparator.comparing(seat -> seat.id.name())).toList();
    }

    boolean exists() {
        return version > 0;
    }

    List<MemberId> ids() {
        return seats.stream().map(Seat::id).toList();
    }

    List<String> names() {
        return MemberId.names(ids());
    }

    Optional<Seat> seatOf(String name) {
        return seats.stream().filter(seat -> seat.id.name().equals(name)).findAny();
    }

    List<Integer> groupNumbers() {
        return IntStream.range(0, groups.size()).boxed().toList();
    }

    /** A replica may hear from a group's leader before it hears of the group. */
    String homeOf(int group) {
        return group < groups.size() ? groups.get(group).home : "";
    }

    List<MemberId> replicasOf(int group) {
        return group == Keys.DEFINITIONS_GROUP ? ids() : replicasFrom(homeOf(group), group);
    }

    private List<MemberId> replicasFrom(String home, int group) {
        int first = names().contains(home) ? names().indexOf(home) : group;
        return IntStream.range(first, first + Math.min(MAX_REPLICAS, seats.size()))
                .mapToObj(place -> seats.get(place % seats.size()).id)
                .toList();
    }

    /** The seat replaces any of the same name. */
    Roster with(Seat seat) {
        String name = seat.id.name();
        List<String> stillRemoved =
                removed.stream().filter(other -> !other.equals(name)).toList();
        return new Roster(
                clusterId, version + 1, sorted(Stream.concat(othersThan(name), Stream.of(seat))), stillRemoved, groups);
    }

    Roster without(String name) {
        List<String> nowRemoved =
                Stream.concat(removed.stream(), Stream.of(name)).toList();
        return new Roster(clusterId, version + 1, othersThan(name).toList(), nowRemoved, groups);
    }

    private Stream<Seat> othersThan(String name) {
        return seats.stream().filter(seat -> !seat.id.name().equals(name));
    }

    boolean hasGroupFor(String name) {
        return groups.stream().anyMatch(group -> group.home.equals(name));
    }

    /** Gives a node the group that a removed node has left, or else a new one. */
    Roster withGroupFor(String name) {
        List<Group> next = new ArrayList<>(groups);
        IntStream.range(Keys.FIRST_DATA_GROUP, groups.size())
                .filter(group -> seatOf(homeOf(group)).isEmpty())
                .findFirst()
                .ifPresentOrElse(
                        group -> next.set(group, new Group(name, groups.get(group).founders)),
                        () -> next.add(new Group(name, replicasFrom(name, groups.size()))));
        return new Roster(clusterId, version + 1, seats, removed, next);
    }

    byte[] encode() {
        ByteWriter out = new ByteWriter().writeText(clusterId).writeLong(version);
        Lists.write(out, seats, seat -> out.writeText(seat.id.toString()).writeText(seat.address.toString()));
        Lists.writeTexts(out, removed);
        Lists.write(out, groups, group -> Lists.writeTexts(out.writeText(group.home), group.founders));
        return out.finish();
    }

    static Roster decode(ByteReader in) {
        return new Roster(
                in.readText(),
                in.readLong(),
                Lists.read(in, () -> new Seat(MemberId.parse(in.readText()), Address.parse(in.readText()))),
                Lists.read(in, in::readText),
                Lists.read(in, () -> new Group(in.readText(), Lists.readIds(in))));
    }
}
