package quarry.operator.crd;

/** Finds the logins of {@link User} resources. Both methods throw if there is none yet. */
public interface Logins {
    Login of(User user);

    Login of(Key user);
}
