package quarry.plugin;

import quarry.message.FieldTable;

/** A kind of exchange. It is called on event loops, as its routers are, so neither may block. */
public interface ExchangeType {
    /** What clients give as the exchange's type, such as {@code x-prefix}. It is stored with the exchange. */
    String name();

    /**
     * Makes a router without bindings, or throws if the exchange's arguments make no sense. The broker also makes
     * routers just to try a declaration or a binding, and drops any router without notice.
     */
    <D> Router<D> newRouter(FieldTable arguments);
}
