package quarry.broker.member;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import quarry.broker.Node;
import quarry.broker.Survey;
import quarry.broker.loop.Loop;
import quarry.cluster.Link;
import quarry.topology.Limits;
import quarry.topology.Placement;

/**
 * Keeps a link to every other node, on which that node sends its {@link Presence} and answers surveys. What a node said
 * holds only as long as its link does. For the definitions' loop, unless a method says otherwise.
 */
final class Peers {
    private static final String SERVICE = "presence";
    private static final long TICK_MILLIS = 250;

    /** A list is shown without a node that takes longer. */
    private static final long SURVEY_MILLIS = 3000;

    record Inquiry(long id, Survey survey) {}

    /** One of the two is there. */
    record News(@Nullable Presence presence, long inquiryId, Survey.@Nullable Findings findings) {}

    private final Node node;
    private final Member member;
    private final Loop loop;
    private final Map<String, Peer> peers = new ConcurrentHashMap<>();
    private final Set<Link> watchers = ConcurrentHashMap.newKeySet();
    private final long startedAtNanos = System.nanoTime();
    private volatile boolean stopped;
    private long lastInquiryId;

    Peers(Node node, Member member) {
        this.node = node;
        this.member = member;
        this.loop = node.definitions.loop;
    }

    private final class Peer implements Link.Listener {
        final String name;
        final Map<Long, Promise<Survey.Findings>> inquiries = new HashMap<>();
        volatile @Nullable Presence presence;

        @Nullable
        Link link;

        boolean connecting;
        long heardAtNanos = System.nanoTime();

        Peer(String name) {
            this.name = name;
        }

        void connect() {
            if (link == null && !connecting) {
                connecting = true;
                loop.resume(member.cluster.links().open(name, SERVICE, loop.thread()))
                        .onComplete(opened -> {
                            connecting = false;
                            if (opened.succeeded()) {
                                link = opened.result();
                                opened.result().listen(this);
                            }
                        });
            }
        }

        @Override
        public void received(byte[] message) {
            News news = Codec.decode(message, News.class);
            heardAtNanos = System.nanoTime();
            Promise<Survey.Findings> inquiry = inquiries.remove(news.inquiryId);
            if (inquiry != null) {
                inquiry.complete(news.findings);
            } else if (news.presence != null) {
                update(news.presence);
            }
        }

        @Override
        public void closed() {
            link = null;
            inquiries.values().forEach(inquiry -> inquiry.complete(Survey.Findings.none()));
            inquiries.clear();
            update(null);
        }

        private void update(@Nullable Presence now) {
            Presence before = presence;
            presence = now;
            if (before == null || now == null || !before.serving().equals(now.serving())) {
                member.routes.review();
            }
            node.alarms.setElsewhere(
                    presences().flatMap(each -> each.alarms().stream()).collect(Collectors.toSet()));
            member.attendance.releaseWaiters();
        }

        Future<Survey.Findings> ask(Link open, Survey survey) {
            Promise<Survey.Findings> answer = Promise.promise();
            inquiries.put(++lastInquiryId, answer);
            send(open, Codec.encode(new Inquiry(lastInquiryId, survey)));
            return loop.atMost(SURVEY_MILLIS, answer.future())
                    .map(over -> Objects.requireNonNullElse(answer.future().result(), Survey.Findings.none()));
        }
    }

    /** For any thread. */
    void serve() {
        member.cluster.links().serve(SERVICE, link -> {
            watchers.add(link);
            link.listen(new Link.Listener() {
                @Override
                public void received(byte[] message) {
                    Inquiry inquiry = Codec.decode(message, Inquiry.class);
                    inquiry.survey
                            .askHere(node)
                            .otherwise(Survey.Findings.none())
                            .onSuccess(found -> send(link, Codec.encode(new News(null, inquiry.id, found))));
                }

                @Override
                public void closed() {
                    watchers.remove(link);
                }
            });
            loop.execute(this::announce);
        });
    }

    private static void send(Link link, byte[] message) {
        link.loop().execute(() -> link.send(message, 0, message.length));
    }

    void start() {
        if (stopped) {
            return;
        }
        List<String> members = member.cluster.members();
        members.stream()
                .filter(name -> !name.equals(node.name))
                .forEach(name -> peers.computeIfAbsent(name, Peer::new).connect());
        for (Peer peer : peers.values()) {
            if (!members.contains(peer.name) && peer.link != null) {
                peer.link.close();
            }
        }
        announce();
        member.attendance.lookForTheLost();
        loop.after(TICK_MILLIS).onSuccess(ticked -> start());
    }

    /** For any thread. */
    void stop() {
        stopped = true;
    }

    void announce() {
        Presence own = new Presence(
                member.changes.enforcedVersion(),
                member.tenures.serving(),
                node.alarms.raisedHere(),
                node.census.limited().entrySet().stream()
                        .map(count -> new Presence.Count(count.getKey(), count.getValue()))
                        .toList(),
                member.isLeaving());
        byte[] message = Codec.encode(new News(own, 0, null));
        watchers.forEach(link -> send(link, message));
    }

    Future<Survey.Findings> survey(Survey survey) {
        List<Future<Survey.Findings>> answers = new ArrayList<>();
        for (Peer peer : peers.values()) {
            if (peer.link != null) {
                answers.add(peer.ask(peer.link, survey));
            }
        }
        return Future.all(answers)
                .map(all -> Survey.Findings.merge(
                        answers.stream().map(Future::result).toList()));
    }

    long silenceNanos(String name) {
        Peer peer = peers.get(name);
        return System.nanoTime() - (peer == null ? startedAtNanos : peer.heardAtNanos);
    }

    // For any thread

    private Stream<Presence> presences() {
        return peers.values().stream().flatMap(peer -> Stream.ofNullable(peer.presence));
    }

    long versionOf(String name) {
        Peer peer = peers.get(name);
        Presence presence = peer == null ? null : peer.presence;
        return presence == null ? -1 : presence.version();
    }

    /** The other nodes that say they serve a group. */
    Stream<Presence.Serving> serving(int group) {
        return presences()
                .flatMap(presence -> Stream.ofNullable(presence.serving().get(group)));
    }

    /** Another node that could run a queue which is not replicated. */
    Optional<String> anyHome() {
        return serving(Placement.UNREPLICATED).map(Presence.Serving::node).min(Comparator.naturalOrder());
    }

    long count(Limits.Setting setting) {
        return presences()
                .flatMap(presence -> presence.counts().stream())
                .filter(count -> count.of().equals(setting))
                .mapToLong(Presence.Count::count)
                .sum();
    }

    boolean isInTouch(String name) {
        return name.equals(node.name) || versionOf(name) >= 0;
    }

    long stayingCount() {
        return presences().filter(presence -> !presence.leaving()).count();
    }
}
