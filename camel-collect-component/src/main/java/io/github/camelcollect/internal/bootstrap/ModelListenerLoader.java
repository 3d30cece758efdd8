package io.github.camelcollect.internal.bootstrap;

import io.github.camelcollect.CollectConfiguration;
import io.github.camelcollect.internal.options.TypedUris;
import io.github.camelcollect.internal.options.beans.OptionBeans;
import io.github.camelcollect.internal.strategy.ArmNames;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.CamelContext;
import org.apache.camel.CamelContextAware;
import org.apache.camel.Route;
import org.apache.camel.Service;
import org.apache.camel.model.FromDefinition;
import org.apache.camel.model.Model;
import org.apache.camel.model.ModelLifecycleStrategySupport;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.TypeConverterLoader;
import org.apache.camel.spi.TypeConverterRegistry;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.support.service.BaseService;
import org.jspecify.annotations.Nullable;

/**
 * Has every context's route model heard from its first route on, though Camel has yet to make the component.
 *
 * <p>It adds no converter. Loaders are what Camel finds that early on any class path, whereas it looks for a {@code
 * ContextServicePlugin} on the system class loader. The context is then still in its constructor and has no model, so this
 * waits for Camel's next sign of life. Adding the first route gives one, by making the route controller.
 */
public final class ModelListenerLoader extends LifecycleStrategySupport
        implements TypeConverterLoader, CamelContextAware {
    private final AtomicBoolean listening = new AtomicBoolean();
    private @Nullable CamelContext context;

    @Override
    public void load(TypeConverterRegistry registry) {
        if (context != null) {
            context.addLifecycleStrategy(this);
        }
    }

    @Override
    public void onServiceAdd(CamelContext starting, Service service, @Nullable Route route) {
        onContextInitializing(starting);
    }

    @Override
    public void onContextInitializing(CamelContext starting) {
        boolean built = starting instanceof BaseService service && !service.isNew();
        Model model = listening.get() || !built
                ? null
                : starting.getCamelContextExtension().getContextPlugin(Model.class);
        if (model != null && listening.compareAndSet(false, true)) {
            model.getRouteDefinitions().forEach(ModelListenerLoader::shield);
            model.addModelLifecycleStrategy(new ModelLifecycleStrategySupport() {
                @Override
                public void onAddRouteDefinition(RouteDefinition route) {
                    shield(route);
                }

                @Override
                public void onRemoveRouteDefinition(@Nullable RouteDefinition route) {
                    ArmNames.note(route);
                }
            });
        }
    }

    /** Camel loses characters when it first reads a URI, so that of a {@code from} is shielded before it does. */
    private static void shield(RouteDefinition route) {
        FromDefinition from = route.getInput();
        if (from != null && from.getUri() != null && from.getUri().startsWith("collect:")) {
            from.setUri(TypedUris.shielded(from.getUri(), OptionBeans.names(CollectConfiguration.class)));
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
