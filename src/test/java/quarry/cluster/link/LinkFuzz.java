package quarry.cluster.link;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import quarry.cluster.ClusterException;
import quarry.fuzz.FuzzTarget;
import quarry.fuzz.Refusals;
import quarry.message.BrokerException;
import quarry.message.ByteWriter;

/** Reads an input as a greeting, and as a link's bytes behind TLS: a greeting and then calls. Each part is one read. */
public final class LinkFuzz implements FuzzTarget {
    private static final Refusals REFUSALS = Refusals.of(BrokerException.class, ClusterException.class);
    private static final Logger LOG = Logger.getLogger(NettyLink.class.getName());

    @Override
    public List<byte[]> seeds() {
        byte[] greeting = new Greeting("a", "b", "id", "raft").encode();
        EmbeddedChannel channel = new EmbeddedChannel();
        NettyLink link = new NettyLink(channel);
        link.send(greeting);
        link.sendPair(new ByteWriter().writeLong(1).writeOctet(2).writeShort(3).finish(), new byte[5]);
        List<byte[]> reads = new ArrayList<>();
        channel.outboundMessages().forEach(sent -> reads.add(ByteBufUtil.getBytes((ByteBuf) sent)));
        reads.add(new ByteWriter().writeInt(-1).finish());
        channel.finishAndReleaseAll();
        return List.of(
                greeting,
                FuzzTarget.joined(reads),
                new ByteWriter().writeInt(-2).finish());
    }

    @Override
    public void start() {
        LOG.setFilter(line -> line.getThrown() == null || !REFUSALS.include(line.getThrown()));
    }

    @Override
    public void accept(byte[] input) throws Exception {
        REFUSALS.roundTrip(input, Greeting::decode, Greeting::encode);
        EmbeddedChannel channel = new EmbeddedChannel();
        NettyLink link = new NettyLink(channel);
        channel.pipeline().addLast(link);
        Calls calls = new Calls(null, "raft", channel.eventLoop());
        var unused = link.greeting.thenRun(() -> link.listen(calls.new Answerer(link)));
        for (byte[] read : FuzzTarget.parts(input)) {
            if (channel.isOpen()) {
                channel.pipeline().fireChannelRead(Unpooled.wrappedBuffer(read));
                channel.runPendingTasks();
            }
        }
        channel.close().syncUninterruptibly();
        channel.releaseOutbound();
    }
}
