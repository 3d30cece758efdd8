package io.github.camelcollect.internal.bootstrap;

import io.github.camelcollect.CollectConfiguration;
import io.github.camelcollect.internal.camel.EarlyModelListener;
import io.github.camelcollect.internal.camel.FromUris;
import io.github.camelcollect.internal.options.OptionBeans;
import io.github.camelcollect.internal.options.TypedUris;
import io.github.camelcollect.internal.strategy.ArmNames;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.spi.TypeConverterLoader;
import org.apache.camel.spi.TypeConverterRegistry;
import org.jspecify.annotations.Nullable;

/**
 * Has two listeners put on the route model of every context. It adds no converter: loaders are what Camel finds that early
 * on any class path, whereas it looks for a {@code ContextServicePlugin} on the system class loader.
 */
public final class ModelListenerLoader implements TypeConverterLoader, CamelContextAware {

    private @Nullable CamelContext context;

    @Override
    public void load(TypeConverterRegistry registry) {
        if (context != null) {
            EarlyModelListener.add(
                    context,
                    new FromUris(uri -> uri.startsWith("collect:")
                            ? TypedUris.shielded(uri, OptionBeans.names(CollectConfiguration.class))
                            : uri));
            EarlyModelListener.add(context, new ArmNames());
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
