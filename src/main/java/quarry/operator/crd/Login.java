package quarry.operator.crd;

public record Login(String username, String password, String passwordHash) {
    /** Keeps the password out of logs. */
    @Override
    public String toString() {
        return username;
    }
}
