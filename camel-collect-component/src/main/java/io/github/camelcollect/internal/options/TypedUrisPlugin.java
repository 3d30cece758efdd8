package io.github.camelcollect.internal.options;

import io.github.camelcollect.CollectConfiguration;
import io.github.camelcollect.internal.camel.FromUris;
import org.apache.camel.CamelContext;
import org.apache.camel.spi.ContextServicePlugin;

/** Has {@link TypedUris#shielded} applied to every collector's {@code from}. Camel finds it as a service, long before the component. */
public final class TypedUrisPlugin implements ContextServicePlugin {
    @Override
    public void load(CamelContext context) {
        new FromUris(uri -> uri.startsWith("collect:")
                        ? TypedUris.shielded(uri, OptionBeans.names(CollectConfiguration.class))
                        : uri)
                .applyIn(context);
    }
}
