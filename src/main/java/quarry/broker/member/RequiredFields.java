package quarry.broker.member;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import org.jspecify.annotations.Nullable;

/** Makes Jackson refuse a record that lacks an object, unless that component is {@link Nullable}. */
final class RequiredFields extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    @Override
    public JsonSetter.Value findSetterInfo(Annotated property) {
        return property instanceof AnnotatedParameter component && isRequired(component)
                ? JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL)
                : super.findSetterInfo(property);
    }

    private static boolean isRequired(AnnotatedParameter component) {
        Class<?> owner = component.getDeclaringClass();
        return owner.isRecord()
                && !component.getRawType().isPrimitive()
                && !owner.getRecordComponents()[component.getIndex()]
                        .getAnnotatedType()
                        .isAnnotationPresent(Nullable.class);
    }
}
