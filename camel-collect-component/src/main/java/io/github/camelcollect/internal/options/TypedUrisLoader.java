package io.github.camelcollect.internal.options;

import io.github.camelcollect.CollectConfiguration;
import io.github.camelcollect.internal.camel.FromUris;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.spi.TypeConverterLoader;
import org.apache.camel.spi.TypeConverterRegistry;
import org.jspecify.annotations.Nullable;

/**
 * Has {@link TypedUris#shielded} applied to every collector's {@code from}, which must be arranged before Camel makes the
 * component. It adds no converter: loaders are what Camel finds that early on any class path, whereas it looks for a
 * {@code ContextServicePlugin} on the system class loader.
 */
public final class TypedUrisLoader implements TypeConverterLoader, CamelContextAware {
    private @Nullable CamelContext context;

    @Override
    public void load(TypeConverterRegistry registry) {
        if (context != null) {
            new FromUris(uri -> uri.startsWith("collect:")
                            ? TypedUris.shielded(uri, OptionBeans.names(CollectConfiguration.class))
                            : uri)
                    .applyIn(context);
        }
    }

    @Override
    public void setCamelContext(CamelContext context) {
        this.context = context;
    }

    @Override
    public @Nullable CamelContext getCamelContext() {
        return context;
    }
}
