package quarry.perf.load;

import quarry.perf.client.Channel;

/** Declares new durable queues, each after the answer to the one before. */
final class QueueDeclaring implements Workload {
    private final Channel channel;
    private final Topology topology;
    private final Declarations declarations;
    private int declared;

    QueueDeclaring(Channel channel, Topology topology, Declarations declarations) {
        this.channel = channel;
        this.topology = topology;
        this.declarations = declarations;
    }

    @Override
    public String unit() {
        return "queues";
    }

    @Override
    public long completed() {
        return declared;
    }

    @Override
    public void run(Plan plan, Progress progress) {
        for (long index = 0; plan.includes(index, System.nanoTime()); index++) {
            declarations.declare(channel, topology.queue(declared++));
            progress.update(System.nanoTime(), this);
        }
    }

    @Override
    public void reset() {
        declarations.deleteAll(channel);
    }
}
