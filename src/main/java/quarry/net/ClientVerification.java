package quarry.net;

/** Whether a client must show a certificate, where there are authorities to check it with. One that is shown must be good. */
public enum ClientVerification {
    REQUIRED,
    OPTIONAL
}
