package quarry.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** What a broker's process takes, on Linux and the JVM. */
record Usage(BrokerProcess broker) {
    static final long MIB = 1024 * 1024;

    long heapAfterCollection() throws IOException {
        Process jcmd = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                        "-J-XX:TieredStopAtLevel=1",
                        Long.toString(broker.process().pid()),
                        "GC.run")
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(jcmd.onExit().join().exitValue()).as("the status of jcmd").isZero();
        return new Metrics(broker).read("jvm_memory_used_bytes", "Tenured");
    }

    /** Resident beside the heap: Netty's buffers, RocksDB, the JVM's own. */
    long nativeBytes() throws IOException {
        return 1024 * status("RssAnon") - new Metrics(broker).read("jvm_memory_committed_bytes", "area=\"heap\"");
    }

    long directBytes() throws IOException {
        return new Metrics(broker).read("jvm_buffer_memory_used_bytes", "id=\"direct\"");
    }

    long peakResidentBytes() throws IOException {
        return 1024 * status("VmHWM");
    }

    long threads() throws IOException {
        return status("Threads");
    }

    long descriptors() {
        return proc("fd").toFile().list().length;
    }

    long diskBytes() {
        return sizeOf(broker.dataFolder().toFile());
    }

    /** A file may go at any moment. */
    private static long sizeOf(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Stream.of(children).mapToLong(Usage::sizeOf).sum();
    }

    private long status(String name) throws IOException {
        return Files.readAllLines(proc("status")).stream()
                .filter(line -> line.startsWith(name + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    private Path proc(String name) {
        return Path.of("/proc", Long.toString(broker.process().pid()), name);
    }
}
