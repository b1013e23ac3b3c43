package quarry.perf;

import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine;

/** What {@code quarry perf} did with a command line. */
record Outcome(int exitCode, String out, String err) {
    static Outcome of(String arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = new CommandLine(new PerfCommand())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments.split(" "));
        return new Outcome(exitCode, out.toString(), err.toString());
    }
}
