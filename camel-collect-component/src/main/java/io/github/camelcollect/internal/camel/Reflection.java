package io.github.camelcollect.internal.camel;

import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.support.ObjectHelper;
import org.apache.camel.util.ReflectionHelper;
import org.jspecify.annotations.Nullable;

/** Goes by name to what Camel keeps to itself, and to the classes of components that may be absent. */
public final class Reflection {

    private Reflection() {}

    /** Whether the object is of this class, which is named from {@code org.apache.camel.component} on, or of a subclass. */
    public static boolean isA(Object object, String componentClass) {
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals("org.apache.camel.component." + componentClass)) {
                return true;
            }
        }
        return false;
    }

    /** Calls a method, even a protected one, if the owner has it. */
    public static @Nullable Object call(Object owner, String name, String... arguments) {
        Class<?>[] types = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
        Method method = ReflectionHelper.findMethod(owner.getClass(), name, types);
        if (method == null) {
            return null;
        }
        method.setAccessible(true);
        return ObjectHelper.invokeMethod(method, owner, (Object[]) arguments);
    }

    /** A field that the owner's own class declares. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public static <T> T field(Object owner, String name) {
        try {
            return (T) ReflectionHelper.getField(owner.getClass().getDeclaredField(name), owner);
        } catch (NoSuchFieldException e) {
            throw new RuntimeCamelException(e);
        }
    }
}
