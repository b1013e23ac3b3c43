package quarry.cluster.ratis;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import quarry.cluster.ClusterException;
import quarry.cluster.link.Address;
import quarry.message.ByteReader;
import quarry.message.ByteWriter;
import quarry.store.Keys;

/** A member's parts and threads, from the time that it joins, and what an operator asks of them. Those calls block. */
final class RunningMember {
    private static final long POLL_MILLIS = 100;
    private static final long HAND_OVER_POLL_MILLIS = 10;
    private static final long HAND_OVER_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** How long a change of membership is waited for while its node is silent, or a group has no leader. */
    private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(30);

    final Member member;
    final Replicas replicas;
    final Leaders leaders;
    final Requests requests;

    private final Watch watch;
    private final ScheduledExecutorService threads =
            Executors.newScheduledThreadPool(2, Threads.named("cluster-watch"));

    RunningMember(Member member, ClusterSettings settings) {
        this.member = member;
        replicas = new Replicas(member);
        leaders = new Leaders(member, replicas);
        Registrar registrar = new Registrar(member, replicas, leaders);
        requests = new Requests(member, replicas, leaders, registrar);
        watch = new Watch(member, replicas, leaders, registrar, settings);
        watch.foundGroups();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Both report their own failures.
    void start() {
        threads.execute(watch);
        threads.scheduleWithFixedDelay(
                new LogTrimmer(member, replicas), 0, LogTrimmer.PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }

    void add(String name, Address address) throws IOException, InterruptedException {
        changeRoster(Operation.ADD_NODE, new ByteWriter().writeText(name).writeText(address.toString()));
        for (long aliveNanos = System.nanoTime(); ; Thread.sleep(POLL_MILLIS)) {
            Survey survey = survey();
            MemberId id = member.roster()
                    .seatOf(name)
                    .orElseThrow(() -> new ClusterException("node " + name + " was removed before it had joined"))
                    .id();
            if (survey.isInItsGroups(member.roster(), id)) {
                return;
            }
            if (survey.isRunning(id) && survey.everyGroupIsLed(member.roster())) {
                aliveNanos = System.nanoTime();
            }
            giveUpIfStalled(aliveNanos, "node " + name + " has not joined yet, and will when it and a majority run");
        }
    }

    void remove(String name) throws IOException, InterruptedException {
        changeRoster(Operation.REMOVE_NODE, new ByteWriter().writeText(name));
        for (long aliveNanos = System.nanoTime(); member.roster().seatOf(name).isEmpty(); Thread.sleep(POLL_MILLIS)) {
            Survey survey = survey();
            if (survey.isOutOfEveryGroup(member.roster(), name)) {
                return;
            }
            if (survey.everyGroupIsLed(member.roster())) {
                aliveNanos = System.nanoTime();
            }
            giveUpIfStalled(aliveNanos, "node " + name + " has not left yet, and will when a majority runs");
        }
        throw new ClusterException("node " + name + " was added again before it had left");
    }

    private void changeRoster(Operation operation, ByteWriter request) throws IOException {
        byte[] roster =
                leaders.ask(Keys.DEFINITIONS_GROUP, operation, request.finish()).join();
        member.learn(Roster.decode(new ByteReader(roster)));
    }

    private Survey survey() {
        if (member.isStopping()) {
            throw new ClusterException("this node is stopping");
        }
        return member.peers.survey().join();
    }

    private static void giveUpIfStalled(long sinceNanos, String explanation) {
        if (System.nanoTime() - sinceNanos > STALL_NANOS) {
            throw new ClusterException(explanation);
        }
    }

    /** Call it once the member abstains. */
    void awaitHandOvers() throws InterruptedException {
        replicas.stewards().forEach(Steward::wake);
        for (long start = System.nanoTime(); ; Thread.sleep(HAND_OVER_POLL_MILLIS)) {
            List<Steward> holding =
                    replicas.stewards().stream().filter(Steward::holdsGroup).toList();
            if (holding.isEmpty()) {
                return;
            }
            if (System.nanoTime() - start > HAND_OVER_NANOS
                    || holding.stream().noneMatch(Steward::hasSuccessorInSight)) {
                throw new ClusterException("no other node can take over the groups that this node leads");
            }
        }
    }

    void close() throws IOException, InterruptedException {
        member.stop();
        member.watchBell.ring();
        threads.shutdown();
        replicas.close();
        threads.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
        leaders.close();
        member.workers.shutdown();
        // This saves the next start from applying the logs again.
        member.store.flush();
    }
}
