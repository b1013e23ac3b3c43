package quarry.ctl;

/** Why a verb failed, with the exit status from sysexits.h that rabbitmqctl also uses. */
enum Exit {
    USAGE(64),
    BAD_DATA(65),
    NO_USER(67),
    UNAVAILABLE(69),
    SOFTWARE(70),
    FILE(74),
    TIMEOUT(75),
    NOT_ALLOWED(77),
    MISCONFIGURED(78);

    final int status;

    Exit(int status) {
        this.status = status;
    }

    Failure because(String reason) {
        return new Failure(this, reason);
    }
}
