package quarry.stomp.wire;

/** The versions of STOMP, oldest first. */
public enum Version {
    V1_0,
    V1_1,
    V1_2;

    /** Such as {@code 1.2}. */
    @Override
    public String toString() {
        return name().substring(1).replace('_', '.');
    }
}
