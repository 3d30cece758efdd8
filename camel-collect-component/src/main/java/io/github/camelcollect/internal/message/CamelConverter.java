package io.github.camelcollect.internal.message;

import io.github.camelcollect.CollectException;
import io.github.camelcollect.internal.data.Converter;
import io.github.camelcollect.internal.data.Values;
import io.github.camelcollect.internal.data.Xml;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.TypeConversionException;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Node;

/** Camel's type converters, for the packages that know nothing of Camel. */
public final class CamelConverter implements Converter {
    private final CamelContext context;

    /** Camel converts anything to text in the end, by {@code toString}, where a bean reads better as JSON. */
    private final Map<Class<?>, Boolean> beansWithText = new ConcurrentHashMap<>();

    private CamelConverter(CamelContext context) {
        this.context = context;
    }

    public static Converter of(CamelContext context) {
        CamelConverter known = context.getCamelContextExtension().getContextPlugin(CamelConverter.class);
        if (known == null) {
            known = new CamelConverter(context);
            context.getCamelContextExtension().addContextPlugin(CamelConverter.class, known);
        }
        return known;
    }

    @Override
    public <T> @Nullable T convert(Class<T> type, Object value) {
        if (type == String.class
                && Values.isBean(value)
                && !beansWithText.computeIfAbsent(value.getClass(), this::hasConverterToText)) {
            return null;
        }
        try {
            Exchange exchange = new DefaultExchange(context);
            synchronized (value instanceof Node node ? Xml.lockOf(node) : exchange) {
                return context.getTypeConverter().convertTo(type, exchange, value);
            }
        } catch (TypeConversionException e) {
            // Its message quotes the value.
            throw new CollectException(
                    "Camel cannot convert a value of " + value.getClass().getName() + " to " + type.getSimpleName()
                            + ". Convert it before the send.",
                    e.getCause());
        }
    }

    private boolean hasConverterToText(Class<?> bean) {
        return context.getTypeConverterRegistry().lookup(String.class, bean) != null;
    }
}
