package quarry.definitions;

/** A file that cannot be read on from some line. The message quotes no value, since that may be a password. */
final class SyntaxException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int line;

    SyntaxException(int line, String reason) {
        super(reason, null, false, false);
        this.line = line;
    }

    static SyntaxException notAnObject(int line) {
        return new SyntaxException(line, "expected an object with sections such as 'queues' and 'exchanges'");
    }

    static SyntaxException duplicateKey(int line, String key) {
        return new SyntaxException(line, "the key '" + key + "' appears twice");
    }

    String reason() {
        return String.valueOf(getMessage());
    }

    int line() {
        return line;
    }
}
