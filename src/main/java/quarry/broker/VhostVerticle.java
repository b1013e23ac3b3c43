package quarry.broker;

import io.vertx.core.AbstractVerticle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import quarry.broker.loop.Loop;
import quarry.broker.loop.Loops;

/** Runs one {@link Shard} of a vhost for as long as the vhost exists. */
final class VhostVerticle extends AbstractVerticle implements Loops.Resident {
    private final Loops loops;
    private final VirtualHost vhost;
    private @Nullable Loop loop;
    private @Nullable Sampler sampler;

    VhostVerticle(Loops loops, VirtualHost vhost) {
        this.loops = loops;
        this.vhost = vhost;
    }

    @Override
    public void start() {
        loop = loops.current();
        sampler = new Sampler(loop, vhost.shardOn(loop)::sample);
    }

    @Override
    public Loop loop() {
        return Objects.requireNonNull(loop, "not deployed");
    }

    @Override
    public void stop() {
        if (sampler != null) {
            sampler.stop();
        }
    }
}
