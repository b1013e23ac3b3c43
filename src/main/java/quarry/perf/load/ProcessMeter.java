package quarry.perf.load;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads what a process on this machine has used. A figure that the system does not give is absent. */
record ProcessMeter(Optional<ProcessHandle> process) {
    Optional<Duration> cpu() {
        return process.flatMap(handle -> handle.info().totalCpuDuration());
    }

    @Nullable
    Long cpuNanosSince(Optional<Duration> before) {
        return before.flatMap(start -> cpu().map(now -> now.minus(start).toNanos()))
                .orElse(null);
    }

    /** The peak since the process started. Only Linux tells. */
    OptionalLong peakResidentBytes() {
        return status("VmHWM:");
    }

    OptionalLong residentBytes() {
        return status("VmRSS:");
    }

    @Nullable
    Long growthBytesSince(OptionalLong before) {
        OptionalLong now = residentBytes();
        return before.isPresent() && now.isPresent() ? now.getAsLong() - before.getAsLong() : null;
    }

    private OptionalLong status(String field) {
        if (process.isEmpty()) {
            return OptionalLong.empty();
        }
        try {
            return Files.readAllLines(
                            Path.of("/proc", String.valueOf(process.get().pid()), "status"))
                    .stream()
                    .filter(line -> line.startsWith(field))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                    .findFirst();
        } catch (IOException e) {
            return OptionalLong.empty();
        }
    }
}
