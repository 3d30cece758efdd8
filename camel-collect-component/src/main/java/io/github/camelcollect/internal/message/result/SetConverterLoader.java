package io.github.camelcollect.internal.message.result;

import io.github.camelcollect.CollectedSet;
import org.apache.camel.spi.TypeConverterLoader;
import org.apache.camel.spi.TypeConverterRegistry;
import org.apache.camel.support.SimpleTypeConverter;

/** Lets a bean method take a {@link CollectedSet}: Camel converts the body to a parameter's type, and gets the variable. */
public final class SetConverterLoader implements TypeConverterLoader {
    @Override
    public void load(TypeConverterRegistry registry) {
        registry.addTypeConverter(
                CollectedSet.class,
                Object.class,
                new SimpleTypeConverter(
                        true,
                        (type, exchange, body) -> exchange != null
                                        && exchange.getVariable(CollectedSet.VARIABLE) instanceof CollectedSet set
                                ? set
                                : null));
    }
}
