package quarry.net;

/** Whether every connection starts with a header of the PROXY protocol, version 1 or 2. It is never guessed. */
public enum ProxyProtocol {
    DISABLED,
    ENABLED
}
