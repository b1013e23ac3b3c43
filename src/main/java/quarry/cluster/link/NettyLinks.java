package quarry.cluster.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.vertx.core.Vertx;
import io.vertx.core.impl.VertxInternal;
import io.vertx.core.spi.transport.Transport;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import quarry.cluster.ClusterException;
import quarry.cluster.Link;
import quarry.cluster.Links;

/** A node's one port for other nodes, and the links that it opens to theirs. */
@SuppressWarnings("FutureReturnValueIgnored") // Every failure closes the link, which its user hears of.
public final class NettyLinks implements Links, AutoCloseable {
    private static final long GREETING_SECONDS = 5;

    /** Each holds a few TLS records at most. The oldest makes room, so idle strangers cannot keep a node out. */
    private static final int MAX_UNAUTHENTICATED = 128;

    private static final int IO_RATIO = 50;

    /** An inner service answers nodes of any cluster, as it must to form one. */
    private record Service(Consumer<NettyLink> acceptor, Supplier<EventLoop> loops, boolean inner) {}

    private final Directory directory;
    private final ClusterTls tls;
    private final Transport transport;
    private final EventLoopGroup ownGroup;
    private final EventLoop quietLoop;
    private final EventLoop busyLoop;
    private final List<EventLoop> brokerLoops = new ArrayList<>();
    private final ExecutorService lookups =
            Executors.newCachedThreadPool(new DefaultThreadFactory("cluster-lookup", true));
    private final Map<String, Service> services = new ConcurrentHashMap<>();
    private final ChannelGroup channels = new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, true);
    private final Set<NettyLink> unauthenticated = new LinkedHashSet<>();
    private int lastLoop;

    public NettyLinks(Vertx vertx, Directory directory, ClusterTls tls) {
        this.directory = directory;
        this.tls = tls;
        transport = ((VertxInternal) vertx).transport();
        ((VertxInternal) vertx).getEventLoopGroup().forEach(loop -> brokerLoops.add((EventLoop) loop));
        ownGroup = transport.eventLoopGroup(
                Transport.IO_EVENT_LOOP_GROUP, 2, new DefaultThreadFactory("cluster-links", true), IO_RATIO);
        quietLoop = ownGroup.next();
        busyLoop = ownGroup.next();
    }

    /** Blocks until the port is open. */
    public void listen(Address address) {
        ChannelFuture bound = new ServerBootstrap()
                .group(quietLoop)
                .channelFactory(transport.serverChannelFactory(false))
                .childHandler(initializer(this::accept))
                .bind(address.host(), address.port())
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new ClusterException(
                    "cannot listen for other nodes on " + address + ": " + reason(bound.cause()), bound.cause());
        }
        channels.add(bound.channel());
    }

    private ChannelInitializer<Channel> initializer(Consumer<Channel> setUp) {
        return new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel channel) {
                channels.add(channel);
                setUp.accept(channel);
            }
        };
    }

    String nodeName() {
        return directory.nodeName();
    }

    /** For small messages that must not wait while large ones are encrypted. */
    public Calls urgentCalls(String service) {
        return new Calls(this, service, quietLoop);
    }

    public Calls bulkCalls(String service) {
        return new Calls(this, service, busyLoop);
    }

    @Override
    public void serve(String service, Consumer<Link> acceptor) {
        services.put(service, new Service(acceptor::accept, this::nextBrokerLoop, false));
    }

    private EventLoop nextBrokerLoop() {
        lastLoop = (lastLoop + 1) % brokerLoops.size();
        return brokerLoops.get(lastLoop);
    }

    void serveInner(String service, EventLoop loop, Consumer<NettyLink> acceptor) {
        services.put(service, new Service(acceptor, () -> loop, true));
    }

    private void accept(Channel channel) {
        if (unauthenticated.size() >= MAX_UNAUTHENTICATED) {
            unauthenticated.iterator().next().close();
        }
        NettyLink link = new NettyLink(channel);
        channel.pipeline().addLast(tls.accepting(channel.alloc()), link);
        unauthenticated.add(link);
        Future<?> deadline = link.loop().schedule(link::close, GREETING_SECONDS, TimeUnit.SECONDS);
        link.greeting.whenComplete((greeting, failure) -> {
            deadline.cancel(false);
            unauthenticated.remove(link);
            if (failure == null) {
                answer(link, greeting);
            }
        });
    }

    private void answer(NettyLink link, byte[] message) {
        try {
            Greeting greeting = Greeting.decode(message);
            Service service = serviceFor(greeting);
            move(link.channel(), service.loops.get(), () -> {
                link.send(new byte[0]);
                link.establish(greeting.from());
                service.acceptor.accept(link);
            });
        } catch (RuntimeException refusal) {
            link.send(String.valueOf(refusal.getMessage()).getBytes(UTF_8));
            link.close();
        }
    }

    private Service serviceFor(Greeting greeting) {
        if (!greeting.to().equals(directory.nodeName())) {
            throw new ClusterException("the node there is named " + directory.nodeName());
        }
        Service service = services.get(greeting.service());
        if (service == null) {
            throw new ClusterException("it is still starting");
        }
        if (!service.inner && !greeting.clusterId().equals(directory.clusterId())) {
            throw new ClusterException("it does not belong to this cluster");
        }
        return service;
    }

    /** The peer sends nothing until it is welcome, so no read is under way. */
    private static void move(Channel channel, EventLoop loop, Runnable then) {
        channel.deregister()
                .addListener(left -> loop.register(channel).addListener(arrived -> {
                    if (arrived.isSuccess()) {
                        then.run();
                    }
                }));
    }

    @Override
    public CompletableFuture<Link> open(String node, String service, EventLoop loop) {
        CompletableFuture<Link> opened = new CompletableFuture<>();
        open(node, service, loop, opened);
        return opened;
    }

    void open(String node, String service, EventLoop loop, CompletableFuture<? super NettyLink> opened) {
        Address address = directory.addressOf(node);
        Consumer<String> fail = reason -> opened.completeExceptionally(new ClusterException(
                "cannot reach node " + node + (address == null ? "" : " at " + address) + ": " + reason));
        if (address == null || lookups.isShutdown()) {
            loop.execute(() -> fail.accept(address == null ? "its address is unknown" : "this node is stopping"));
            return;
        }
        Future<?> deadline = loop.schedule(() -> fail.accept("it does not answer"), GREETING_SECONDS, TimeUnit.SECONDS);
        opened.whenComplete((link, failure) -> deadline.cancel(false));
        Greeting greeting = new Greeting(directory.nodeName(), node, directory.clusterId(), service);
        CompletableFuture.supplyAsync(() -> new InetSocketAddress(address.host(), address.port()), lookups)
                .thenAcceptAsync(
                        resolved -> {
                            if (resolved.isUnresolved()) {
                                fail.accept("unknown host");
                            } else {
                                connect(resolved, loop, channel -> greet(channel, greeting, opened, fail), fail);
                            }
                        },
                        loop);
    }

    private void connect(InetSocketAddress address, EventLoop loop, Consumer<Channel> setUp, Consumer<String> fail) {
        new Bootstrap()
                .group(loop)
                .channelFactory(transport.channelFactory(false))
                .handler(initializer(setUp))
                .connect(address)
                .addListener(connected -> {
                    if (!connected.isSuccess()) {
                        fail.accept(reason(connected.cause()));
                    }
                });
    }

    private void greet(
            Channel channel, Greeting greeting, CompletableFuture<? super NettyLink> opened, Consumer<String> fail) {
        NettyLink link = new NettyLink(channel);
        var encryption = tls.opening(channel.alloc());
        channel.pipeline().addLast(encryption, link);
        encryption.handshakeFuture().addListener(handshake -> {
            if (handshake.isSuccess()) {
                link.send(greeting.encode());
            }
        });
        opened.whenComplete((result, failure) -> {
            if (failure != null) {
                link.loop().execute(link::close);
            }
        });
        link.greeting.whenComplete((answer, failure) -> {
            if (failure != null || answer.length > 0) {
                fail.accept(failure != null ? reason(failure) : new String(answer, UTF_8));
            } else {
                link.establish(greeting.to());
                opened.complete(link);
            }
        });
    }

    /** Netty puts the name of the system call before the reason, and the address after it. */
    private static String reason(Throwable failure) {
        return String.valueOf(failure.getMessage()).replaceAll("^\\w+\\(\\.\\.\\) failed.*?: |: \\S*/\\S+$", "");
    }

    @Override
    public void close() {
        lookups.shutdown();
        channels.close().awaitUninterruptibly(GREETING_SECONDS, TimeUnit.SECONDS);
        ownGroup.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
