package quarry.broker;

/** Hears what becomes of a publication. Both calls come once, in this order, on the sender's loop. */
public interface Sender {
    /** The same for all publications from one channel or queue. */
    long id();

    /** Each message is either safe or refused. */
    void safe();

    /** The queue is ready for as much again. */
    void credited();
}
