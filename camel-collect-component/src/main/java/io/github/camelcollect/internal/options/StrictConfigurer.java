package io.github.camelcollect.internal.options;

import org.apache.camel.CamelContext;
import org.apache.camel.spi.PropertyConfigurer;
import org.apache.camel.spi.PropertyConfigurerGetter;
import org.jspecify.annotations.Nullable;

/** Sets options as a generated configurer does, except that Camel reads a number as a duration: 10m is 600000, many is 0. */
public record StrictConfigurer(PropertyConfigurer generated) implements PropertyConfigurer, PropertyConfigurerGetter {

    @Override
    public boolean configure(CamelContext context, Object target, String name, Object value, boolean ignoreCase) {
        Class<?> type = getOptionType(name, ignoreCase);
        Object exact = value instanceof String text && type != String.class ? read(text.strip(), type) : value;
        return generated.configure(context, target, name, exact, ignoreCase);
    }

    @Override
    public @Nullable Class<?> getOptionType(String name, boolean ignoreCase) {
        return ((PropertyConfigurerGetter) generated).getOptionType(name, ignoreCase);
    }

    @Override
    public @Nullable Object getOptionValue(Object target, String name, boolean ignoreCase) {
        return ((PropertyConfigurerGetter) generated).getOptionValue(target, name, ignoreCase);
    }

    private static Object read(String text, @Nullable Class<?> type) {
        if (type == Integer.class) {
            return Integer.valueOf(text);
        }
        return type == Long.class ? Long.valueOf(text) : text;
    }
}
