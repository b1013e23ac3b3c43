package quarry.blackbox;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Bad clients, each on a thread of its own, that go on until the broker throws them out or the test is over. */
final class Crowd implements AutoCloseable {
    interface Conduct<T> {
        void of(T socket) throws Exception;
    }

    private final List<AutoCloseable> sockets = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();

    /** Connects them all first, and then lets them loose together. */
    <T extends AutoCloseable> Crowd add(int count, Callable<T> connect, Conduct<T> conduct) throws Exception {
        List<Thread> more = new ArrayList<>();
        while (more.size() < count) {
            T socket = connect.call();
            sockets.add(socket);
            more.add(new Thread(null, () -> behave(socket, conduct), "bad client", 256 * 1024));
        }
        more.forEach(Thread::start);
        threads.addAll(more);
        return this;
    }

    private static <T> void behave(T socket, Conduct<T> conduct) {
        try {
            conduct.of(socket);
        } catch (Exception | AssertionError thrownOut) {
            // The broker's log says why, and the test looks there.
        }
    }

    /** Until each has done its worst. Its socket stays open. */
    void await() throws InterruptedException {
        for (Thread thread : threads) {
            thread.join();
        }
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable socket : sockets) {
            socket.close();
        }
        await();
    }
}
