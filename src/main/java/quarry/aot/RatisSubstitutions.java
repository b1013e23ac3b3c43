package quarry.aot;

import com.oracle.svm.core.annotate.Substitute;
import com.oracle.svm.core.annotate.TargetClass;
import java.util.function.Supplier;
import org.apache.ratis.thirdparty.io.netty.util.internal.logging.InternalLoggerFactory;
import org.apache.ratis.thirdparty.io.netty.util.internal.logging.Slf4JLoggerFactory;
import org.apache.ratis.util.JmxRegister;
import org.jspecify.annotations.Nullable;

/** Cuts Ratis's paths to what the executable lacks. A reachable reference to an absent library fails the build. */
final class RatisSubstitutions {
    private RatisSubstitutions() {}

    @TargetClass(InternalLoggerFactory.class)
    static final class WithoutLog4j {
        @Substitute
        static InternalLoggerFactory newDefaultFactory(String name) {
            return Slf4JLoggerFactory.INSTANCE;
        }
    }

    @TargetClass(JmxRegister.class)
    static final class WithoutJmx {
        @Substitute
        synchronized @Nullable String register(Object bean, Iterable<Supplier<String>> names) {
            return null;
        }
    }
}
