package quarry.management;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import quarry.topology.User.Role;

/** Who may call a route. A route without it refuses everybody. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Allow {
    int MIB = 1024 * 1024;

    Role value();

    /** Applies to a path with {@code {vhost}} in it, which is answered with 404 if there is no such vhost. */
    Reach vhost() default Reach.MEMBERS_AND_ADMINISTRATORS;

    /** A larger body is answered with 413. The default is small enough to be parsed on an event loop. */
    int maxBodyBytes() default MIB / 4;
}
