package quarry.perf.load;

/** Work for the broker, done in rounds. */
interface Workload {
    /** What is counted, in the plural. */
    String unit();

    /** How many are complete, over all rounds. */
    long completed();

    /** Does what the plan says, and waits until all of it is complete. This is the part that is measured. */
    void run(Plan plan, Progress progress);

    /** Puts the broker back as it was before the round. */
    default void reset() {}

    /** Makes the checks that must wait for the end. */
    default void finish() {}
}
