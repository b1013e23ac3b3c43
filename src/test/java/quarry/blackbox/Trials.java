package quarry.blackbox;

/** Whether the trials run at the size that their names promise, or at one that suits every change. */
final class Trials {
    static final boolean ARE_LONG = "long".equals(System.getProperty("trials"));

    private Trials() {}

    static int size(int ifShort, int ifLong) {
        return ARE_LONG ? ifLong : ifShort;
    }
}
