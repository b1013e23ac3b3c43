package quarry.cluster.ratis;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ThreadFactory;

/** Makes the cluster's own threads, none of which keeps the process alive. */
final class Threads {
    private Threads() {}

    static ThreadFactory named(String name) {
        return new DefaultThreadFactory(name, true);
    }

    static Thread start(String name, Runnable work) {
        Thread thread = named(name).newThread(work);
        thread.start();
        return thread;
    }
}
