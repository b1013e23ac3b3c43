package quarry.perf.load;

import quarry.perf.client.Connection;

/** Declares new durable queues, each after the answer to the one before. */
final class QueueDeclaring implements Workload {
    private final Connection connection;
    private final Topology topology;
    private final Declarations declarations;
    private int declared;

    QueueDeclaring(Connection connection, Topology topology, Declarations declarations) {
        this.connection = connection;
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
            declarations.declare(connection, topology.queue(declared++));
            progress.update(System.nanoTime(), this);
        }
    }

    @Override
    public void reset() {
        declarations.deleteAll(connection);
    }
}
