package quarry.blackbox;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Carries the links between the nodes of a test, and holds their bytes back on request, as a broken network does. */
final class Network implements AutoCloseable {
    private record Way(int from, int to) {}

    private final Set<Closeable> sockets = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Way> muted = new HashSet<>();
    private final Set<Way> barred = new HashSet<>();

    /** Gives the port at which one node reaches another, which really listens on {@code port}. */
    int open(int from, int to, int port) throws IOException {
        var server = new ServerSocket(BrokerProcess.freePort(), 50, InetAddress.getLoopbackAddress());
        sockets.add(server);
        threads.execute(() -> {
            while (!server.isClosed()) {
                try {
                    relay(server.accept(), new Way(from, to), port);
                } catch (IOException nodeIsDown) {
                    // The caller finds its connection closed.
                }
            }
        });
        return server.getLocalPort();
    }

    private void relay(Socket caller, Way link, int port) throws IOException {
        try {
            var callee = new Socket(InetAddress.getLoopbackAddress(), port);
            sockets.addAll(List.of(caller, callee));
            threads.execute(() -> pump(caller, callee, link, link));
            threads.execute(() -> pump(callee, caller, link, new Way(link.to, link.from)));
        } catch (IOException e) {
            caller.close();
            throw e;
        }
    }

    private void pump(Socket source, Socket sink, Way link, Way bytes) {
        byte[] buffer = new byte[64 * 1024];
        try (source;
                sink) {
            sink.setTcpNoDelay(true);
            for (int count = 0; count >= 0; ) {
                sink.getOutputStream().write(buffer, 0, count);
                count = source.getInputStream().read(buffer);
                awaitPassage(link, bytes);
            }
        } catch (IOException | InterruptedException over) {
            // Either node, or the test, has ended the link.
        }
        sockets.remove(source);
    }

    private synchronized void awaitPassage(Way link, Way bytes) throws InterruptedException {
        while (barred.contains(link) || muted.contains(bytes)) {
            wait();
        }
    }

    /** No byte gets from one node to another, on any link. */
    synchronized void mute(int from, int to) {
        muted.add(new Way(from, to));
    }

    /** The links that one node opens to another carry nothing, while those of the other still work. */
    synchronized void bar(int from, int to) {
        barred.add(new Way(from, to));
    }

    void cut(int one, int other) {
        mute(one, other);
        mute(other, one);
    }

    synchronized void heal() {
        muted.clear();
        barred.clear();
        notifyAll();
    }

    @Override
    public void close() throws IOException {
        threads.shutdownNow();
        for (Closeable socket : sockets) {
            socket.close();
        }
    }
}
