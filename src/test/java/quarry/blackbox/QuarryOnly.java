package quarry.blackbox;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;

/** Skipped on a broker given by URI: the test needs its own process, or Quarry differs from RabbitMQ on purpose. */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@DisabledIfSystemProperty(named = SharedBroker.URI_PROPERTY, matches = ".+")
@interface QuarryOnly {
    /** What RabbitMQ does instead, where the test does not make that plain. */
    String value() default "";
}
