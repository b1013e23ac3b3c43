package quarry.aot;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.regex.Pattern;
import org.apache.ratis.proto.RaftProtos;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.RuntimeReflection;

/** Ratis puts protobuf messages into the texts of its errors, and their {@code toString} finds its accessors by name. */
public final class RatisFeature implements Feature {
    private static final Pattern ACCESSOR = Pattern.compile("(get|has|set|add|clear)[A-Z].*|newBuilder|valueOf");

    @Override
    public void beforeAnalysis(BeforeAnalysisAccess access) {
        registerAccessors(RaftProtos.class);
    }

    private static void registerAccessors(Class<?> outer) {
        for (Class<?> type : outer.getDeclaredClasses()) {
            if (type.isInterface()) {
                continue;
            }
            for (Method method : type.getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers())
                        && ACCESSOR.matcher(method.getName()).matches()) {
                    RuntimeReflection.register(method);
                }
            }
            registerAccessors(type);
        }
    }
}
